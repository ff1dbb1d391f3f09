#include "shaders/hlsl.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "checking.h"
#include "child.h"
#include "files/temporary_folder.h"
#include "inspection.h"
#include "shaders/glsl.h"
#include "shaders/source_files.h"

namespace rl::tool {
namespace {

// In lower case, and without comments, spaces or the zero bytes of UTF-16.
std::string codeOf(std::string text) {
  std::erase(text, 0);
  std::string code;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("//"))
      at = std::min(text.find('\n', at), text.size());
    else if (rest.starts_with("/*"))
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
    else if (const unsigned char letter = text[at]; !std::isspace(letter))
      code += char(std::tolower(letter));
  }
  return code;
}

// Every shader of a library has the attribute [shader("...")].
bool isComputeShader(const Path& path, const SourceOptions& options) {
  for (const std::string& file : sourceFilesOf({path}, options)) {
    const Result<std::string> text = readFile(file, kMaxShaderFileSize);
    const std::string code = codeOf(text ? *text : "");
    if (code.find("[shader(") != code.npos) return false;
    if (code.find("numthreads(") != code.npos) return true;
  }
  return false;
}

std::vector<std::string> commandFor(const Path& path, const SourceOptions& macros,
                                    const DxilOptions& options) {
  if (std::ranges::any_of(options.compilerFlags,
                          [](const std::string& flag) { return flag.starts_with("-T"); }))
    return {"dxc"};
  if (!isComputeShader(path, macros)) return {"dxc", "-T", "lib_6_6", "-auto-binding-space", "0"};
  return {"dxc", "-T", "cs_6_6", "-E", options.entries.empty() ? "main" : options.entries[0]};
}

std::vector<std::string> argumentsFor(const Path& path, const SourceOptions& macros,
                                      const DxilOptions& options) {
  std::vector<std::string> words = commandFor(path, macros, options);
  if (isChecking() || inspectionWantsLines()) words.insert(words.end(), {"-Zi", "-Qembed_debug"});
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
  RL_TRY(readFile(path, kMaxShaderFileSize));  // to fail as other shaders do
  const TemporaryFolder folder = RL_TRY(TemporaryFolder::create());
  Path container = folder.path() / "shader.dxil";
  std::vector<std::string> words = argumentsFor(path, macros, options);
  words.insert(words.end(), {"-Fo", container});
  RL_TRY(aboutFile(path, execute(std::move(words))));
  return aboutFile(path, readFile(container, kMaxShaderFileSize));
}

}  // namespace rl::tool
