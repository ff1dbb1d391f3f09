#include "inspection.h"

#include <cstdio>
#include <cstdlib>

#include "device/inspect_settings.h"
#include "heat_map.h"

namespace rl::tool {
namespace {

constexpr size_t kMaxTableSize = 16 << 20;

void set(const char* name, const std::string& value) {
  if (!value.empty()) setenv(name, value.c_str(), 1);
}

// A program may change its working folder before it opens a device.
void setPath(const char* name, const std::string& path) {
  if (std::error_code ignored; !path.empty()) set(name, std::filesystem::absolute(path, ignored));
}

}  // namespace

std::vector<Path> reportPathsOf(const InspectOptions& inspect, const CheckOptions& check) {
  std::vector<Path> paths{check.reportFile.value_or(""), inspect.json, inspect.obj,
                          inspect.profiles ? inspect.heatMap : ""};
  std::erase(paths, Path());
  return paths;
}

void emptyOldLogs(const InspectOptions& options) {
  std::error_code ignored;
  for (const std::string& path : {options.json, options.obj}) std::filesystem::resize_file(path, 0, ignored);
}

Result<Inspection> Inspection::start(const InspectOptions& options, const CheckOptions& check,
                                     const std::string& target) {
  if (options.profiles && extensionOf(options.heatMap) != ".png")
    return invalidInput("the heat map is a PNG, so ", options.heatMap, " must end in .png");
  const std::vector<Path> paths = reportPathsOf(options, check);
  for (const Path& path : paths) RL_TRY(checkWritable(path));
  RL_TRY(checkDistinct(paths));

  set("RAYLATHE_PIXEL", options.pixel);
  set("RAYLATHE_PIXEL_RUNS", options.runs);
  setPath("RAYLATHE_PIXEL_JSON", options.json);
  setPath("RAYLATHE_PIXEL_OBJ", options.obj);
  if (options.shuffleSeed) set("RAYLATHE_SHUFFLE", std::to_string(*options.shuffleSeed));
  if (target == "scalar") set("RAYLATHE_TARGET", target);
  if (options.debugs) set("RAYLATHE_DEBUG", "1");
  if (options.writesPerfMap) set("RAYLATHE_PERF_MAP", "1");

  Inspection inspection;
  if (!options.profiles) return inspection;
  inspection.heatMap_ = options.heatMap;
  inspection.folder_.emplace(RL_TRY(TemporaryFolder::create()));
  set("RAYLATHE_PROFILE", "1");
  set("RAYLATHE_PROFILE_DIR", inspection.folder_->path());
  return inspection;
}

Status Inspection::finish(std::optional<Region> part) const {
  if (!folder_) return {};
  const Result<std::string> table = readFile(folder_->path() / kProfileTable, kMaxTableSize);
  if (!table) {
    report("there is no profile, since no shader ran");
    return {};
  }
  std::fputs(table->c_str(), stderr);
  return writeHeatMap(folder_->path() / kProfileHeatMap, heatMap_, part);
}

bool inspectionWantsLines() {
  auto valueOf = [](const char* name) {
    return std::string_view(std::getenv(name) ? std::getenv(name) : "");
  };
  return !valueOf("RAYLATHE_PIXEL").empty() || valueOf("RAYLATHE_DEBUG") == "1" ||
         valueOf("RAYLATHE_TARGET") == "scalar";
}

}  // namespace rl::tool
