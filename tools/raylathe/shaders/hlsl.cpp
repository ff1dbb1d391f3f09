#include "shaders/hlsl.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "child.h"
#include "files/temporary_folder.h"
#include "shaders/glsl.h"

namespace rl::tool {
namespace {

// Every shader of a library has the attribute [shader("...")].
bool isComputeShader(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter); });
  return text.find("numthreads(") != std::string::npos && text.find("[shader(") == std::string::npos;
}

std::vector<std::string> argumentsFor(const Path& path, bool isCompute, const SourceOptions& macros,
                                      const DxilOptions& options) {
  std::vector<std::string> words{"dxc", "-T", "lib_6_6", "-auto-binding-space", "0"};
  if (isCompute) words = {"dxc", "-T", "cs_6_6", "-E", options.entries.empty() ? "main" : options.entries[0]};
  for (const std::string& define : macros.defines) words.insert(words.end(), {"-D", define});
  for (const std::string& folder : macros.includeFolders) words.insert(words.end(), {"-I", folder});
  words.insert(words.end(), {"-I", sharedFolder() / "raylathe"});
  words.insert(words.end(), options.compilerFlags.begin(), options.compilerFlags.end());
  // To DXC, a word that starts with a slash may be an option.
  std::error_code ignored;
  words.push_back("." / (path.is_absolute() ? std::filesystem::proximate(path, ignored) : path));
  return words;
}

Status execute(std::vector<std::string> words) {
  const std::vector<char*> arguments = argumentVector(words);
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, there is no status to wait for
  pid_t process = 0;
  int error = posix_spawnp(&process, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (error == ENOENT)
    return unsupported(
        "HLSL needs Microsoft's compiler, dxc, which is not on the path; install it, or give a ",
        "DXIL container");
  if (error) return invalidInput("cannot run dxc: ", std::strerror(error));
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) != process || !WIFEXITED(status))
    return makeError(ErrorKind::Internal, "dxc did not finish");
  if (WEXITSTATUS(status) != 0) return invalidInput("dxc failed with status ", WEXITSTATUS(status));
  return {};
}

}  // namespace

Result<std::string> compileHlsl(const Path& path, const SourceOptions& macros, const DxilOptions& options) {
  bool isCompute = isComputeShader(RL_TRY(readFile(path, kMaxShaderFileSize)));
  const TemporaryFolder folder = RL_TRY(TemporaryFolder::create());
  Path container = folder.path() / "shader.dxil";
  std::vector<std::string> words = argumentsFor(path, isCompute, macros, options);
  words.insert(words.end(), {"-Fo", container});
  RL_TRY(aboutFile(path, execute(std::move(words))));
  return aboutFile(path, readFile(container, kMaxShaderFileSize));
}

}  // namespace rl::tool
