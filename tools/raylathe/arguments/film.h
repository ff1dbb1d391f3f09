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
  static Result<Film> create(const raylathe::Device& device, const raylathe::Parameter& parameter, Size size,
                             Region region);

  const raylathe::Resource& pixels() const { return pixels_; }

  // Call this before a launch overwrites the last one's pixels.
  Status keepSample();

  // Fails if a pixel has been written whose own invocation is not among these.
  Status checkWrittenOnlyIn(const raylathe::GridPart& part) const;

  // Of the kept samples and the present pixels. Floating-point pixels hold linear light.
  Result<Picture> mean() const;

 private:
  Film(const raylathe::Device& device, raylathe::Resource pixels, Size size, Region region, bool holdsLight,
       uint32_t stride);

  // Bands are small enough to stay in a cache between being read and being added.
  Status forEachBand(const Region& region,
                     const std::function<Status(uint32_t firstRow, uint32_t rows)>& work) const;
  Result<std::vector<raylathe::Color>> read(uint32_t firstRow, uint32_t rows) const;
  // Calls `use` with the index in a Picture's values, and the value, of each channel of the region.
  template <class Use>
  Status forEachValue(const Use& use) const;
  size_t valueCount() const { return Picture::kChannels * region_.size.width * region_.size.height; }

  raylathe::Device device_;
  raylathe::Resource pixels_;
  Size size_;
  Region region_;
  bool holdsLight_;
  uint32_t stride_;           // of a buffer's pixels
  std::vector<double> sums_;  // of red, green and blue; empty until a sample is kept
  uint32_t kept_ = 0;
};

}  // namespace rl::tool
