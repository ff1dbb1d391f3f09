#pragma once

#include <vector>

#include "commands.h"
#include "files/files.h"
#include "raylathe/shader.h"

namespace rl::tool {

// Takes SPIR-V, GLSL or OpenCL C, whose warnings it reports.
Result<raylathe::Shader> loadShader(const Path& path, const SourceOptions& options);

// Refuses a specialisation constant that none of the shaders has.
Status checkConstants(std::span<const raylathe::Shader> shaders, const SourceOptions& options);

// The same as loadShader, but with every kernel of OpenCL C unless one is chosen.
Result<std::vector<raylathe::Shader>> loadShaders(const Path& path, const SourceOptions& options);

}  // namespace rl::tool
