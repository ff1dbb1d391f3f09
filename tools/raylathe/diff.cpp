#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "files/picture.h"

namespace rl::tool {
namespace {

constexpr size_t kChannels = Picture::kChannels;
// Lets a threshold of n/255 admit n codes, however the two were rounded.
constexpr double kSlack = 1 + 1e-4;
constexpr float kExactIntegers = 0x1p24f;

Result<Picture> readPicture(const Path& path) {
  const Array texels = RL_TRY(readTexels(path));
  if (texels.shape[0] != 1)
    return invalidInput(path.string(), " has ", texels.shape[0], " layers, and not one");
  Picture picture{{uint32_t(texels.shape[2]), uint32_t(texels.shape[1])},
                  texels.type.kind == raylathe::DataType::Kind::Float,
                  colorsOf(texels, kChannels)};
  if (!picture.holdsLight &&
      std::ranges::any_of(picture.values, [](float x) { return std::abs(x) >= kExactIntegers; }))
    return unsupported(path.string(), " has integers of over 24 bits, which cannot be compared exactly");
  return picture;
}

void showOnScreen(Picture& picture) {
  if (!picture.holdsLight) return;
  std::ranges::transform(screenValuesOf(picture, ToneMap::Clamp), picture.values.begin(),
                         [](uint8_t code) { return code / float(UINT8_MAX); });
}

// A NaN is infinitely far from any number, and at no distance from another NaN.
double distance(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) == std::isnan(b) ? 0 : INFINITY;
  return a == b ? 0 : std::abs(a - b);
}

struct Comparison {
  std::vector<float> distances;  // by pixel, in the channel that differs most
  double rootMeanSquare = 0;     // over all channels
};

Comparison compare(const Picture& first, const Picture& second) {
  Comparison result{std::vector<float>(first.values.size() / kChannels)};
  double squares = 0;
  for (size_t i = 0; i < first.values.size(); ++i) {
    const double apart = distance(first.values[i], second.values[i]);
    result.distances[i / kChannels] = std::max<float>(result.distances[i / kChannels], apart);
    squares += apart * apart;
  }
  result.rootMeanSquare = std::sqrt(squares / first.values.size());
  return result;
}

// Pixels that differ are red, or yellow if they differ most, on a dim copy of the first picture.
Picture drawDifference(Picture first, std::span<const float> distances, double threshold) {
  constexpr float kDimming = 0.25f;
  showOnScreen(first);
  first.holdsLight = false;
  const float largest = std::ranges::max(distances);
  for (size_t pixel = 0; pixel < distances.size(); ++pixel) {
    const auto color = std::span(first.values).subspan(pixel * kChannels, kChannels);
    const float apart = distances[pixel];
    if (apart > threshold)
      std::ranges::copy(std::array{1.f, apart == largest ? 1 : apart / largest, 0.f}, color.begin());
    else
      std::ranges::fill(color, kDimming * std::min(1.f, (color[0] + color[1] + color[2]) / kChannels));
  }
  return first;
}

}  // namespace

Result<bool> picturesMatch(const DiffOptions& options) {
  if (std::isnan(options.threshold) || std::isnan(options.allowedPercent))
    return invalidInput("--threshold and --allow take numbers, and not NaN");
  if (!options.output.empty()) {
    RL_TRY(checkPictureName(options.output));
    RL_TRY(checkSpares(options.output, {options.first, options.second}));
  }
  Picture first = RL_TRY(readPicture(options.first)), second = RL_TRY(readPicture(options.second));
  const auto [width, height] = first.size;
  if (first.size != second.size) {
    std::printf("The sizes differ: %ux%u and %ux%u\n", width, height, second.size.width, second.size.height);
    return false;
  }
  if (first.holdsLight != second.holdsLight)
    for (Picture* picture : {&first, &second}) showOnScreen(*picture);

  const auto [distances, rootMeanSquare] = compare(first, second);
  const double threshold = options.threshold * kSlack;
  const size_t count = std::ranges::count_if(distances, [&](float apart) { return apart > threshold; });
  const size_t worst = std::ranges::max_element(distances) - distances.begin();
  const double percent = 100.0 * count / distances.size();
  std::printf("%zu of %zu pixels (%.3g%%) differ by more than %g\n", count, distances.size(), percent,
              options.threshold);
  if (distances[worst] > 0)
    std::printf("The largest difference is %.4g, at %zu,%zu; the root mean square is %.4g\n",
                distances[worst], worst % width, worst / width, rootMeanSquare);
  if (!options.output.empty()) {
    const Picture difference = drawDifference(std::move(first), distances, threshold);
    RL_TRY(writeFiles({RL_TRY(encodePicture(options.output, difference, ToneMap::Clamp))}));
  }
  RL_TRY(flushOutput());
  return percent <= options.allowedPercent;
}

}  // namespace rl::tool
