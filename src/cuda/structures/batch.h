// Sizes builds, and hands them to the kernel.
#pragma once

#include <span>

#include "cuda/structures/machine.h"
#include "device/structures.h"

namespace rl::cuda {

bvh::Sizes sizesOf(const bvh::BuildInput& input);

// Waits only if there are updates, which the kernel checks against their originals.
Status runBuilds(Machine& machine, std::span<const StructureBuild> builds);

}  // namespace rl::cuda
