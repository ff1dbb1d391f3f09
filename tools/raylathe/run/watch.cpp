#include "run/watch.h"

#include <algorithm>
#include <thread>

#include "shaders/glsl.h"

namespace rl::tool {
namespace {

constexpr std::chrono::milliseconds kInterval(100);
constexpr size_t kMostFiles = 4096;

// A missing file has a time too, so its arrival is a change.
std::filesystem::file_time_type timeOf(const Path& path) {
  std::error_code ignored;
  return std::filesystem::last_write_time(path, ignored);
}

// Looks at no condition or comment: to watch one file too many does no harm.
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

Watch::Watch(const RunOptions& options) {
  for (const std::string& shader : options.shaders) add(shader, options);
  for (const std::vector<std::string>& group : options.hitGroups)
    for (size_t i = 1; i < group.size(); ++i) add(group[i], options);
}

void Watch::add(const Path& path, const RunOptions& options) {
  std::error_code ignored;
  if (times_.size() >= kMostFiles || !times_.try_emplace(path.lexically_normal(), timeOf(path)).second ||
      !std::filesystem::is_regular_file(path, ignored))
    return;
  const Result<std::string> text = readFile(path, kMaxShaderFileSize);
  for (const std::string& name : includesIn(text ? *text : "")) {
    add(pathNamedIn(path, name), options);
    for (const std::string& folder : options.source.includeFolders) add(Path(folder) / name, options);
  }
}

bool Watch::hasChanged() const {
  return std::ranges::any_of(times_, [](const auto& file) { return timeOf(file.first) != file.second; });
}

std::vector<std::string> Watch::paths() const {
  std::vector<std::string> paths;
  paths.reserve(times_.size());
  for (const auto& [path, time] : times_) paths.push_back(path);
  return paths;
}

void Watch::waitForChange() const {
  while (!hasChanged()) std::this_thread::sleep_for(kInterval);
  std::this_thread::sleep_for(kInterval);
}

}  // namespace rl::tool
