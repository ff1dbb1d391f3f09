#include "inspection.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "device/inspect_settings.h"
#include "files/png.h"

namespace rl::tool {
namespace {

constexpr size_t kMaxTableSize = 16 << 20;

// Each is brighter than the one before.
constexpr float kRamp[][3] = {{0, 0, 0}, {60, 20, 130}, {200, 40, 70}, {250, 170, 20}, {255, 255, 255}};

void set(const char* name, const std::string& value) {
  if (!value.empty()) setenv(name, value.c_str(), 1);
}

struct Steps {
  Size size;
  std::vector<float> counts;  // top row first
};

// Nothing if no launch has traced a ray.
std::optional<Steps> readSteps(const Path& path, std::optional<Size> limit) {
  std::ifstream file(path, std::ios::binary);
  std::string magic, scale;
  Size whole;
  if (!(file >> magic >> whole.width >> whole.height >> scale).ignore()) return std::nullopt;
  const auto [width, height] = limit.value_or(whole);
  Steps steps{{std::min(width, whole.width), std::min(height, whole.height)}};
  steps.counts.resize(size_t{steps.size.width} * steps.size.height);
  std::vector<float> row(whole.width);
  for (size_t y = whole.height; y-- > 0;) {
    if (!file.read(reinterpret_cast<char*>(row.data()), row.size() * sizeof(float))) return std::nullopt;
    if (y < steps.size.height)
      std::copy_n(row.begin(), steps.size.width, &steps.counts[y * steps.size.width]);
  }
  return steps;
}

std::vector<uint8_t> coloursOf(const std::vector<float>& counts, float most) {
  constexpr size_t kSpans = std::size(kRamp) - 1;
  std::vector<uint8_t> colours;
  for (float count : counts) {
    const float place =
        kSpans * std::sqrt(count / most);  // or a few costly pixels would leave the rest black
    const size_t span = std::min(size_t(place), kSpans - 1);
    for (size_t channel = 0; channel < 3; ++channel)
      colours.push_back(std::lround(std::lerp(kRamp[span][channel], kRamp[span + 1][channel], place - span)));
  }
  return colours;
}

}  // namespace

Result<Inspection> Inspection::start(const InspectOptions& options, const std::string& target) {
  for (const std::string& path : {options.json, options.obj})
    if (!path.empty()) RL_TRY(checkWritable(path));
  set("RAYLATHE_PIXEL", options.pixel);
  set("RAYLATHE_PIXEL_RUNS", options.runs);
  // A program may change its working folder before it opens a device.
  for (auto [name, path] :
       {std::pair("RAYLATHE_PIXEL_JSON", &options.json), {"RAYLATHE_PIXEL_OBJ", &options.obj}})
    if (std::error_code error; !path->empty()) set(name, std::filesystem::absolute(*path, error));
  if (options.shuffleSeed) set("RAYLATHE_SHUFFLE", std::to_string(*options.shuffleSeed));
  if (target == "scalar") set("RAYLATHE_TARGET", target);
  if (options.debugs) set("RAYLATHE_DEBUG", "1");
  if (options.writesPerfMap) set("RAYLATHE_PERF_MAP", "1");

  Inspection inspection;
  if (!options.profiles) return inspection;
  if (extensionOf(options.heatMap) != ".png")
    return invalidInput("the heat map is a PNG, so ", options.heatMap, " must end in .png");
  RL_TRY(checkWritable(options.heatMap));
  inspection.heatMap_ = options.heatMap;
  inspection.folder_.emplace(RL_TRY(TemporaryFolder::create()));
  set("RAYLATHE_PROFILE", "1");
  set("RAYLATHE_PROFILE_DIR", inspection.folder_->path());
  return inspection;
}

Status Inspection::finish(std::optional<Size> limit) const {
  if (!folder_) return {};
  const Result<std::string> table = readFile(folder_->path() / kProfileTable, kMaxTableSize);
  std::fputs(table ? table->c_str() : "raylathe: there is no profile, since no shader ran\n", stderr);
  const std::optional<Steps> steps = readSteps(folder_->path() / kProfileHeatMap, limit);
  if (!steps) return {};
  const float most = std::max(std::ranges::max(steps->counts), 1.f);
  RL_TRY(writeFiles({{heatMap_, RL_TRY(encodePng(steps->size.width, steps->size.height,
                                                 coloursOf(steps->counts, most)))}}));
  std::fprintf(stderr, "Wrote %s, in which white is %.0f steps of traversal\n", heatMap_.c_str(), most);
  return {};
}

bool inspectionWantsLines() {
  auto valueOf = [](const char* name) {
    return std::string_view(std::getenv(name) ? std::getenv(name) : "");
  };
  return !valueOf("RAYLATHE_PIXEL").empty() || valueOf("RAYLATHE_DEBUG") == "1" ||
         valueOf("RAYLATHE_TARGET") == "scalar";
}

}  // namespace rl::tool
