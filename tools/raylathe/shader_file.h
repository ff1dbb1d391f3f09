#pragma once

#include <span>
#include <string>
#include <vector>

#include "files.h"
#include "runtime/shaders.h"

namespace rl::tool {

struct ShaderFile {
  Path path;
  std::vector<uint32_t> spirv;
  ShaderInterface interface;

  ShaderSource source() const { return {.code = spirv, .name = path.string()}; }
};

// Takes SPIR-V or GLSL.
Result<ShaderFile> loadShader(const Path& path);

}  // namespace rl::tool
