#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "commands.h"
#include "files/files.h"

namespace rl::tool {

constexpr size_t kMaxShaderFileSize = 64 << 20;

// Compiles `text`, the content of `path`, to SPIR-V. The extension gives the stage.
Result<std::vector<uint32_t>> compileGlsl(const Path& path, std::string text, const SourceOptions& options);

}  // namespace rl::tool
