// Chooses the shaders of a pipeline that are compiled together with each shader that traces or calls.
#pragma once

#include "runtime/shaders.h"

namespace rl {

// By shader, indices of shaders. Only the groups' main shaders take part.
std::vector<std::vector<uint32_t>> chooseCallees(Device& device, std::span<const ShaderSource> shaders,
                                                 std::span<const GroupDescription> groups, CacheUse& use);

}  // namespace rl
