#include "heat_map.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

#include "files/png.h"

namespace rl::tool {
namespace {

// Each is brighter than the one before.
constexpr float kRamp[][3] = {{0, 0, 0}, {60, 20, 130}, {200, 40, 70}, {250, 170, 20}, {255, 255, 255}};

struct Steps {
  Size size;
  std::vector<float> counts;  // top row first
};

// Nothing if no launch has traced a ray there.
std::optional<Steps> readSteps(const Path& path, std::optional<Region> part) {
  std::ifstream file(path, std::ios::binary);
  std::string magic, scale;
  Size whole;
  if (!(file >> magic >> whole.width >> whole.height >> scale).ignore()) return std::nullopt;
  const auto [size, left, top] = part.value_or(Region{whole});
  if (left >= whole.width || top >= whole.height) return std::nullopt;
  const uint32_t width = std::min(size.width, whole.width - left),
                 height = std::min(size.height, whole.height - top);
  Steps steps{{width, height}, std::vector<float>(size_t{width} * height)};
  std::vector<float> row(whole.width);
  for (size_t y = whole.height; y-- > top;) {
    if (!file.read(reinterpret_cast<char*>(row.data()), row.size() * sizeof(float))) return std::nullopt;
    if (y - top < height) std::copy_n(&row[left], width, &steps.counts[(y - top) * width]);
  }
  return steps;
}

std::vector<uint8_t> coloursOf(const std::vector<float>& counts, float most) {
  constexpr size_t kSpans = std::size(kRamp) - 1;
  std::vector<uint8_t> colours;
  for (float count : counts) {
    // The root, or a few costly pixels would leave the rest black.
    const float place = kSpans * std::sqrt(count / most);
    const size_t span = std::min(size_t(place), kSpans - 1);
    for (size_t channel = 0; channel < 3; ++channel)
      colours.push_back(std::lround(std::lerp(kRamp[span][channel], kRamp[span + 1][channel], place - span)));
  }
  return colours;
}

}  // namespace

Status writeHeatMap(const Path& counts, const Path& picture, std::optional<Region> part) {
  const std::optional<Steps> steps = readSteps(counts, part);
  if (!steps) {
    report("there is no heat map, since no launch traced a ray");
    return {};
  }
  const float most = std::max(std::ranges::max(steps->counts), 1.f);
  const auto [width, height] = steps->size;
  RL_TRY(writeFiles({{picture, RL_TRY(encodePng(width, height, coloursOf(steps->counts, most)))}}));
  std::fprintf(stderr, "Wrote %s, in which white is %.0f steps of traversal\n", picture.c_str(), most);
  return {};
}

}  // namespace rl::tool
