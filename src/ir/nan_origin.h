#pragma once

#include <cstdint>
#include <string>

namespace rl::ir {

// An operation that gives its tag to the NaNs that it makes, in checking mode.
struct NanOrigin {
  uint32_t tag = 0;  // within abi::kNanTagMask
  std::string description;
};

}  // namespace rl::ir
