#include "inspection.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "device/inspect_settings.h"
#include "heat_map.h"

namespace rl::tool {
namespace {

bool isThere(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

void set(const char* name, const std::string& value) {
  if (!value.empty()) setenv(name, value.c_str(), 1);
}

}  // namespace

std::vector<Path> reportPathsOf(const InspectOptions& inspect, const CheckOptions& check) {
  std::vector<Path> paths{check.reportFile.value_or(""), inspect.json, inspect.obj,
                          inspect.profiles ? inspect.heatMap : ""};
  std::erase(paths, Path());
  return paths;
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
  if (options.shuffleSeed) set("RAYLATHE_SHUFFLE", std::to_string(*options.shuffleSeed));
  if (target == "scalar") set("RAYLATHE_TARGET", target);
  if (options.debugs) set("RAYLATHE_DEBUG", "1");
  if (options.writesPerfMap) set("RAYLATHE_PERF_MAP", "1");

  Inspection inspection;
  if (!options.profiles && options.json.empty() && options.obj.empty()) return inspection;
  inspection.folder_.emplace(RL_TRY(TemporaryFolder::create()));
  inspection.addLog("RAYLATHE_PIXEL_JSON", options.json);
  inspection.addLog("RAYLATHE_PIXEL_OBJ", options.obj);
  if (options.profiles) {
    inspection.heatMap_ = options.heatMap;
    set("RAYLATHE_PROFILE", "1");
    set("RAYLATHE_PROFILE_DIR", inspection.folder_->path());
  }
  return inspection;
}

void Inspection::addLog(const char* setting, const Path& target) {
  if (target.empty()) return;
  logs_.push_back({folder_->path() / setting, target});
  set(setting, logs_.back().draft);
}

bool Inspection::hasLogs() const { return std::ranges::any_of(logs_, isThere, &Log::draft); }

Status Inspection::saveLogs() const {
  std::vector<FileContent> files;
  files.reserve(logs_.size());
  for (const auto& [draft, target] : logs_)
    files.push_back({target, isThere(draft) ? RL_TRY(readFile(draft)) : ""});
  return writeFiles(files);
}

Status Inspection::showProfile(std::optional<Region> part) const {
  if (!heatMap_) return {};
  const Result<std::string> table = readFile(folder_->path() / kProfileTable);
  if (!table) {
    report("there is no profile, since no shader ran");
    return {};
  }
  std::fputs(table->c_str(), stderr);
  return writeHeatMap(folder_->path() / kProfileHeatMap, *heatMap_, part);
}

bool inspectionWantsLines() {
  auto valueOf = [](const char* name) {
    return std::string_view(std::getenv(name) ? std::getenv(name) : "");
  };
  return !valueOf("RAYLATHE_PIXEL").empty() || valueOf("RAYLATHE_DEBUG") == "1" ||
         valueOf("RAYLATHE_TARGET") == "scalar";
}

}  // namespace rl::tool
