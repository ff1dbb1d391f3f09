// The device that runs shaders on an NVIDIA GPU.
#pragma once

#include "device/device.h"

namespace rl::cuda {

// `threads` compile shaders. Unsupported if there is no GPU that it can use.
Result<std::unique_ptr<Device>> createDevice(unsigned threads, bool checksEachPass);

}  // namespace rl::cuda
