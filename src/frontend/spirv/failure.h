#pragma once

#include "frontend/common/failure.h"

namespace rl::spirv {

using namespace frontend;

// The value under `id`, which is a `what`.
auto& lookUp(auto& map, uint32_t id, const char* what) {
  auto found = map.find(id);
  require(found != map.end(), "%", id, " is not ", what);
  return found->second;
}

}  // namespace rl::spirv
