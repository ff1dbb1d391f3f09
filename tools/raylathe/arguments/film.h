#pragma once

#include <string>
#include <vector>

#include "files/picture.h"
#include "raylathe/program.h"

namespace rl::tool {

// The image or buffer of pixels that shaders write, and the mean of what a region of it has held after
// each launch.
class Film {
 public:
  // Has the format that the parameter declares, and otherwise four floats.
  static Result<Film> create(const raylathe::Device& device, const raylathe::Parameter& parameter, Size size,
                             Region region);

  const raylathe::Resource& pixels() const { return pixels_; }

  Status addSample();

  // Fails if a pixel has been written whose own invocation is not among these.
  Status checkWrittenOnlyIn(const raylathe::GridPart& part) const;

  // Floating-point pixels hold linear light.
  Picture mean() const;

 private:
  Film(const raylathe::Device& device, raylathe::Resource pixels, Size size, Region region, bool holdsLight,
       uint32_t stride);

  // Bands are small enough to stay in a cache between being read and being added.
  Status forEachBand(const Region& region,
                     const std::function<Status(uint32_t firstRow, uint32_t rows)>& work) const;
  Result<std::vector<raylathe::Color>> read(uint32_t firstRow, uint32_t rows) const;

  raylathe::Device device_;
  raylathe::Resource pixels_;
  Size size_;
  Region region_;
  bool holdsLight_;
  uint32_t stride_;           // of a buffer's pixels
  std::vector<double> sums_;  // of red, green and blue
  uint32_t samples_ = 0;
};

}  // namespace rl::tool
