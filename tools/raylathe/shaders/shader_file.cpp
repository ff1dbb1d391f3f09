#include "shaders/shader_file.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "arguments/values.h"
#include "shaders/glsl.h"

namespace rl::tool {
namespace {

using raylathe::Shader;

void reportWarnings(const Shader& kernel) {
  if (!kernel.warnings().empty()) std::fprintf(stderr, "%s\n", kernel.warnings().c_str());
}

bool isOpenCl(const Path& path) { return extensionOf(path) == ".cl"; }

raylathe::OpenClOptions openClOptions(const Path& path, const SourceOptions& options) {
  raylathe::OpenClOptions all{.path = path,
                              .kernel = options.kernel,
                              .defines = options.defines,
                              .includeFolders = options.includeFolders};
  if (!options.version.empty()) all.version = options.version;
  all.includeFolders.push_back(sharedFolder() / "raylathe");
  return all;
}

std::variant<int64_t, std::string> keyOf(const std::string& name) {
  int64_t id = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), id);
  if (error == std::errc() && end == name.data() + name.size()) return id;
  return name;
}

// Each shader of a pipeline takes the constants that it has.
Result<Shader> specialise(const auto& spirv, const Path& path, const SourceOptions& options) {
  raylathe::SpirvOptions wanted{.name = path};
  Shader plain = RL_TRY(Shader::fromSpirv(spirv, wanted));
  for (const auto& [name, value] : options.constants)
    if (plain.hasConstant(keyOf(name)))
      wanted.constants.emplace(keyOf(name), RL_TRY(aboutFile("--constant " + name, numberIn(value))));
  return wanted.constants.empty() ? plain : Shader::fromSpirv(spirv, wanted);
}

}  // namespace

Result<Shader> loadShader(const Path& path, const SourceOptions& options) {
  std::string content = RL_TRY(readFile(path, kMaxShaderFileSize));
  if (isOpenCl(path)) {
    RL_TRY(checkEncoding(path, content));
    Shader kernel = RL_TRY(Shader::fromOpenCl(content, openClOptions(path, options)));
    reportWarnings(kernel);
    return kernel;
  }
  if (!options.kernel.empty() || !options.version.empty())
    return invalidInput("--cl-std and --kernel are for OpenCL C, and ", path.string(),
                        " does not end in .cl");
  if (content.starts_with("DXBC")) return Shader::fromDxil(content, {.name = path});  // from a pipe
  if (content.starts_with("\x03\x02\x23\x07") || extensionOf(path) == ".spv")
    return specialise(std::string_view(content), path, options);
  return specialise(RL_TRY(compileGlsl(path, std::move(content), options)), path, options);
}

Status checkConstants(std::span<const Shader> shaders, const SourceOptions& options) {
  for (const auto& [name, value] : options.constants)
    if (std::ranges::none_of(shaders, [&](const Shader& shader) { return shader.hasConstant(keyOf(name)); }))
      return invalidInput("no shader has the specialisation constant '", name, "'");
  return {};
}

Result<std::vector<Shader>> loadShaders(const Path& path, const SourceOptions& options) {
  if (!isOpenCl(path)) return std::vector{RL_TRY(loadShader(path, options))};
  const std::string content = RL_TRY(readFile(path, kMaxShaderFileSize));
  RL_TRY(checkEncoding(path, content));
  std::vector<Shader> kernels = RL_TRY(Shader::allFromOpenCl(content, openClOptions(path, options)));
  reportWarnings(kernels.front());
  return kernels;
}

}  // namespace rl::tool
