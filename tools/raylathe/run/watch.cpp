#include "run/watch.h"

#include <algorithm>
#include <thread>

#include "shaders/source_files.h"

namespace rl::tool {
namespace {

constexpr std::chrono::milliseconds kInterval(100);

// A missing file has a time too, so its arrival is a change.
std::filesystem::file_time_type timeOf(const Path& path) {
  std::error_code ignored;
  return std::filesystem::last_write_time(path, ignored);
}

}  // namespace

Watch::Watch(const RunOptions& options) {
  for (const std::string& path : sourceFilesOf(options)) times_.emplace(path, timeOf(path));
}

bool Watch::hasChanged() const {
  return std::ranges::any_of(times_, [](const auto& file) { return timeOf(file.first) != file.second; });
}

void Watch::waitForChange() const {
  while (!hasChanged()) std::this_thread::sleep_for(kInterval);
  std::this_thread::sleep_for(kInterval);
}

}  // namespace rl::tool
