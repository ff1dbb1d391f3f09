#include "shader_file.h"

#include <cstring>

#include "glsl.h"

namespace rl::tool {
namespace {

Result<std::vector<uint32_t>> spirvOf(const Path& path) {
  std::string content = RL_TRY(readFile(path, kMaxShaderFileSize));
  if (!content.starts_with("\x03\x02\x23\x07") && extensionOf(path) != ".spv")
    return compileGlsl(path, std::move(content));

  if (content.empty() || content.size() % sizeof(uint32_t) != 0)
    return invalidInput(path.string(), " is not SPIR-V: it has ", content.size(), " bytes");
  std::vector<uint32_t> words(content.size() / sizeof(uint32_t));
  std::memcpy(words.data(), content.data(), content.size());
  return words;
}

}  // namespace

Result<ShaderFile> loadShader(const Path& path) {
  ShaderFile shader{path, RL_TRY(spirvOf(path))};
  shader.interface = RL_TRY(aboutFile(path, reflect(shader.source())));
  return shader;
}

}  // namespace rl::tool
