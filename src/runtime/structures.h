#pragma once

#include "device/device.h"

namespace rl {

// Queues one batch of builds, each into memory of its own. For OpenCL kernels, and so for moving triangles,
// go on with linkStructure (structure_links.h).
Result<std::vector<std::unique_ptr<Memory>>> buildStructures(Device& device,
                                                             std::span<const bvh::BuildInput> inputs);

}  // namespace rl
