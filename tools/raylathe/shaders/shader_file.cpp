#include "shaders/shader_file.h"

#include <cstdio>

#include "shaders/glsl.h"

namespace rl::tool {
namespace {

using raylathe::Shader;

void reportWarnings(const Shader& kernel) {
  if (!kernel.warnings().empty()) std::fprintf(stderr, "%s\n", kernel.warnings().c_str());
}

bool isOpenCl(const Path& path) { return extensionOf(path) == ".cl"; }

raylathe::OpenClOptions openClOptions(const Path& path, const KernelOptions& options) {
  raylathe::OpenClOptions all{.path = path,
                              .kernel = options.kernel,
                              .defines = options.defines,
                              .includeFolders = options.includeFolders};
  if (!options.version.empty()) all.version = options.version;
  all.includeFolders.push_back(sharedFolder() / "raylathe");
  return all;
}

}  // namespace

Result<Shader> loadShader(const Path& path, const KernelOptions& options) {
  std::string content = RL_TRY(readFile(path, kMaxShaderFileSize));
  if (isOpenCl(path)) {
    Shader kernel = RL_TRY(Shader::fromOpenCl(content, openClOptions(path, options)));
    reportWarnings(kernel);
    return kernel;
  }
  if (options != KernelOptions())
    return invalidInput("-D, -I, --cl-std and --kernel are for OpenCL C, and ", path.string(),
                        " does not end in .cl");
  if (content.starts_with("DXBC")) return Shader::fromDxil(content, {.name = path});  // from a pipe
  if (content.starts_with("\x03\x02\x23\x07") || extensionOf(path) == ".spv")
    return Shader::fromSpirv(content, {.name = path});
  return Shader::fromSpirv(RL_TRY(compileGlsl(path, std::move(content))), {.name = path});
}

Result<std::vector<Shader>> loadShaders(const Path& path, const KernelOptions& options) {
  if (!isOpenCl(path)) return std::vector{RL_TRY(loadShader(path, options))};
  std::vector<Shader> kernels =
      RL_TRY(Shader::allFromOpenCl(RL_TRY(readFile(path, kMaxShaderFileSize)), openClOptions(path, options)));
  reportWarnings(kernels.front());
  return kernels;
}

}  // namespace rl::tool
