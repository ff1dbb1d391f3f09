#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "raylathe/argument.h"
#include "raylathe/parameter.h"

namespace rl::tool {

// The image or buffer of pixels that shaders write, and the mean of what it has held after each launch.
class Film {
 public:
  // Has the format that the parameter declares, and otherwise four floats.
  static Result<Film> create(const raylathe::Device& device, const raylathe::Parameter& parameter, Size size);

  const raylathe::Resource& pixels() const { return pixels_; }

  Status addSample();

  // Floating-point pixels hold linear light, which is tone-mapped and encoded as sRGB. Others go unchanged.
  Result<std::string> png(ToneMap toneMap) const;

 private:
  Film(const raylathe::Device& device, raylathe::Resource pixels, Size size, bool holdsLight,
       uint32_t stride);

  // Bands are small enough to stay in a cache between being read and being added.
  Status forEachBand(const std::function<Status(uint32_t firstRow, uint32_t rows)>& work) const;
  Result<std::vector<raylathe::Color>> read(uint32_t firstRow, uint32_t rows) const;

  raylathe::Device device_;
  raylathe::Resource pixels_;
  Size size_;
  bool holdsLight_;
  uint32_t stride_;           // of a buffer's pixels
  std::vector<double> sums_;  // of red, green and blue
  uint32_t samples_ = 0;
};

}  // namespace rl::tool
