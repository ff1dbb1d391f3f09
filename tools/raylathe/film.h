#pragma once

#include <string>
#include <vector>

#include "arena.h"
#include "commands.h"
#include "runtime/images.h"

namespace rl::tool {

// The image that shaders write, and the mean of what it has held after each launch.
class Film {
 public:
  // A `format` of 0 gives four floats.
  static Result<Film> create(Arena& arena, uint32_t format, uint32_t width, uint32_t height);

  const abi::ImageDescriptor& descriptor() const { return descriptor_; }

  // Waits for the launch.
  Status addSample(Device& device);

  // Floating-point images hold linear light, which is tone-mapped and encoded as sRGB. Others go unchanged.
  Result<std::string> png(ToneMap toneMap) const;

 private:
  Status addRow(uint32_t row);

  HostImage image_;
  uint64_t staging_ = 0;  // the address of `image_`, if it is a copy of what shaders write
  abi::ImageDescriptor descriptor_{};
  std::vector<double> sums_;  // of red, green and blue
  uint32_t samples_ = 0;
};

}  // namespace rl::tool
