#pragma once

#include "device/device.h"

namespace rl {

// Queues one batch of builds, each into memory of its own.
Result<std::vector<std::unique_ptr<Memory>>> buildStructures(Device& device,
                                                             std::span<const bvh::BuildInput> inputs);

}  // namespace rl
