#include "shaderlib/library.h"

#include "shaderlib/general.h"

namespace rl::shaderlib {

std::span<const NativeFunction> nativeFunctions() {
  static const NativeFunction kFunctions[] = {
      {"rl_general_fetch", reinterpret_cast<void*>(rl_general_fetch)},
      {"rl_general_write", reinterpret_cast<void*>(rl_general_write)},
      {"rl_general_sample", reinterpret_cast<void*>(rl_general_sample)},
      {"rl_general_gather", reinterpret_cast<void*>(rl_general_gather)},
  };
  return kFunctions;
}

}  // namespace rl::shaderlib
