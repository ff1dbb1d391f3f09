#include "shaders/source_files.h"

#include <set>

#include "files/files.h"
#include "shaders/glsl.h"

namespace rl::tool {
namespace {

constexpr size_t kMostFiles = 4096;

// Looks at no condition or comment: one file too many does no harm.
std::vector<std::string> includesIn(std::string_view text) {
  std::vector<std::string> names;
  for (size_t at = 0; (at = text.find("include", at)) != std::string_view::npos; ++at) {
    const size_t open = text.find_first_of("\"<\n", at);
    if (open == std::string_view::npos || text[open] == '\n') continue;
    names.emplace_back(text.substr(open + 1, text.find_first_of("\">\n", open + 1) - open - 1));
  }
  return names;
}

}  // namespace

std::vector<std::string> sourceFilesOf(const std::vector<std::string>& shaders,
                                       const SourceOptions& options) {
  std::vector<std::string> files;
  std::set<Path> seen;
  auto add = [&](const Path& path) {
    if (files.size() < kMostFiles && seen.insert(path.lexically_normal()).second) files.push_back(path);
  };
  for (const std::string& shader : shaders) add(shader);
  for (size_t next = 0; next < files.size();) {
    const Path path = files[next++];
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) continue;
    const Result<std::string> text = readFile(path, kMaxShaderFileSize);
    for (const std::string& name : includesIn(text ? *text : "")) {
      add(pathNamedIn(path, name));
      for (const std::string& folder : options.includeFolders) add(pathNamedIn(Path(folder) / "", name));
    }
  }
  return files;
}

std::vector<std::string> sourceFilesOf(const RunOptions& options) {
  std::vector<std::string> shaders = options.shaders;
  for (const std::vector<std::string>& group : options.hitGroups)
    shaders.insert(shaders.end(), group.begin() + 1, group.end());
  return sourceFilesOf(shaders, options.source);
}

}  // namespace rl::tool
