#pragma once

#include <vector>

#include "commands.h"
#include "files/files.h"
#include "raylathe/shader.h"

namespace rl::tool {

// Takes SPIR-V, GLSL or OpenCL C, whose warnings it reports.
Result<raylathe::Shader> loadShader(const Path& path, const KernelOptions& options);

// The same, but with every kernel of OpenCL C unless one is chosen.
Result<std::vector<raylathe::Shader>> loadShaders(const Path& path, const KernelOptions& options);

}  // namespace rl::tool
