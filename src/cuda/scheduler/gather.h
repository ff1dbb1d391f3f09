// What the kernel that gathers a pipeline's pushed words works from.
#pragma once

#include "abi/push.h"

namespace rl::cuda {

constexpr uint32_t kGatherBlockSize = 256;

struct WantedWord {
  abi::PushedWord word;
  uint32_t entry;  // if not 0, it is read only by a launch that starts at this ray generation site
};

}  // namespace rl::cuda
