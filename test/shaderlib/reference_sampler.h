// Sampling as the Vulkan specification's chapter "Image Operations" defines it, in double precision.
#pragma once

#include "test_image.h"

namespace rl::test {

struct SampleRequest {
  std::array<float, 4> at{};
  float lod = 0;
  ImageOffset offset{};
  std::optional<float> reference;  // for a comparison
};

// Views the whole image.
class ReferenceSampler {
 public:
  ReferenceSampler(TestImage& image, const ViewDescription& view, const SamplerDescription& sampler)
      : image_(image), view_(view), sampler_(sampler) {}

  Color sample(const SampleRequest& request) const;
  Color gather(const SampleRequest& request, int component) const;

 private:
  struct Position {
    std::array<double, 3> texels;
    int layer;
    int level;
    std::optional<float> reference;
  };

  bool isCube() const { return view_.shape == abi::kCube || view_.shape == abi::kCubeArray; }
  int dimensions() const;
  Position locate(const SampleRequest& request, int level) const;
  Color filter(const Position& position, Filter filter) const;
  Color texel(const Position& position, ImageOffset index) const;
  Color cubeTexel(const Position& position, int i, int j) const;
  Color compare(const Position& position, Color color) const;
  Color swizzle(const Color& color) const;

  TestImage& image_;
  ViewDescription view_;
  SamplerDescription sampler_;
};

}  // namespace rl::test
