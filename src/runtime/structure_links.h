// Equips acceleration structures for OpenCL's ray queries, which can also read a hit's vertices, trace a
// bottom level directly, and see moving triangles at a time of their choice. Other shaders notice nothing.
#pragma once

#include "device/device.h"

namespace rl {

// Keep it for as long as kernels trace the structure.
using LinkedMemory = std::vector<std::unique_ptr<Memory>>;

// Call it after each build or refit of `structure` from `input`, and for a top level after doing so for its
// bottom levels. Waits for queued work.
Result<LinkedMemory> linkStructure(Device& device, const bvh::BuildInput& input, uint64_t structure);

}  // namespace rl
