// Random cases of sampling, and the library's entry points for one invocation.
#pragma once

#include <cfloat>
#include <climits>

#include "reference_sampler.h"
#include "shaderlib/images.h"

namespace rl::test {

inline Words fetch(const abi::ImageDescriptor& image, int x, int y = 0, int z = 0, int level = 0,
                   abi::ImageShape shape = abi::k2D) {
  Words words{9, 9, 9, 9};
  rl_image_fetch(&image, shape, x, y, z, level, words.data());
  return words;
}

inline Words sample(const abi::ImageDescriptor& image, const abi::SamplerDescriptor& sampler, uint32_t shape,
                    const SampleRequest& r) {
  Words words{9, 9, 9, 9};
  rl_image_sample(&image, &sampler, shape, r.at[0], r.at[1], r.at[2], r.at[3], r.offset[0], r.offset[1],
                  r.offset[2], r.reference.has_value(), r.reference.value_or(0), r.lod, words.data());
  return words;
}

inline Words gather(const abi::ImageDescriptor& image, const abi::SamplerDescriptor& sampler, uint32_t shape,
                    const SampleRequest& r, uint32_t component) {
  Words words{9, 9, 9, 9};
  rl_image_gather(&image, &sampler, shape, r.at[0], r.at[1], r.at[2], r.at[3], r.offset[0], r.offset[1],
                  r.reference.has_value(), r.reference.value_or(0), component, words.data());
  return words;
}

// A random image, view and sampler. Every other one is of the commonest kind.
class Scenario {
 public:
  explicit Scenario(uint32_t seed)
      : random_(seed),
        common_(seed % 2 == 0),
        view(makeView()),
        image(makeImage()),
        sampler(makeSampler()),
        compares(formatInfo(image.format.number)->depth) {}

  // Coordinates are odd multiples of a small step, which no rounding moves into another texel.
  SampleRequest request() {
    SampleRequest request{.lod = static_cast<float>(below(48)) / 8 - 2};
    for (float& coordinate : request.at)
      coordinate = static_cast<float>(2 * below(1280) - 1279) / (sampler.unnormalized ? 64 : 512);
    if (isCube()) {
      for (float& coordinate : request.at) coordinate = static_cast<float>(2 * below(256) - 255) / 64;
      request.at[below(3)] = below(2) != 0 ? 4 : -4;
    }
    if (!common_ && !isCube() && below(2) != 0)
      std::ranges::generate(request.offset, [&] { return below(16) - 8; });
    if (compares) request.reference = static_cast<float>(below(13) - 2) / 8;
    return request;
  }

  SampleRequest wildRequest() {
    constexpr float kWild[] = {NAN,    INFINITY, -INFINITY, FLT_MAX, -FLT_MAX,   3e9f,
                               -1e-9f, 0,        1,         -1,      0.99999994f};
    SampleRequest wild = request();
    for (float* value : {&wild.at[0], &wild.at[1], &wild.at[2], &wild.at[3], &wild.lod})
      if (below(3) != 0) *value = kWild[below(std::size(kWild))];
    if (below(4) == 0) wild.offset[below(3)] = below(2) != 0 ? INT_MAX : INT_MIN;
    return wild;
  }

  bool isCube() const { return view.shape == abi::kCube || view.shape == abi::kCubeArray; }

 private:
  int below(size_t count) { return static_cast<int>(random_() % count); }

  ViewDescription makeView() {
    if (common_) return {below(2) != 0 ? abi::k2D : abi::k2DArray};
    ViewDescription result{static_cast<abi::ImageShape>(below(7))};
    if (below(3) == 0)
      std::ranges::generate(result.swizzle, [&] { return static_cast<abi::Swizzle>(below(7)); });
    return result;
  }

  TestImage makeImage() {
    constexpr uint32_t kCommon[] = {VK_FORMAT_R8G8B8A8_UNORM,      VK_FORMAT_B8G8R8A8_UNORM,
                                    VK_FORMAT_R8G8B8A8_SRGB,       VK_FORMAT_B8G8R8A8_SRGB,
                                    VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT};
    uint32_t format = common_ ? kCommon[below(std::size(kCommon))]
                              : referenceFormats()[below(referenceFormats().size())].number;
    auto side = [&] { return 1u + below(13); };
    ImageExtent extent{side(), view.shape == abi::k1D || view.shape == abi::k1DArray ? 1 : side(),
                       view.shape == abi::k3D ? side() : 1};
    if (isCube()) extent[1] = extent[0];
    uint32_t layers = (view.shape >= abi::k1DArray ? 1 + below(3) : 1) * (isCube() ? 6 : 1);
    return {format, extent, 1u + below(std::bit_width(std::ranges::max(extent))), layers};
  }

  SamplerDescription makeSampler() {
    bool integer = image.format.isInteger();
    auto filter = [&] { return integer || below(3) == 0 ? Filter::Nearest : Filter::Linear; };
    SamplerDescription result{filter(), filter(), filter()};
    for (abi::AddressMode& mode : result.addressMode)
      mode = static_cast<abi::AddressMode>(common_ ? 2 * below(2) : below(5));
    result.border = static_cast<BorderColor>(2 * below(3) + integer);
    if (below(2) != 0) {
      result.lodBias = static_cast<float>(below(9) - 4) / 4;
      result.minLod = static_cast<float>(below(6) - 2) / 4;
      result.maxLod = result.minLod + static_cast<float>(below(12)) / 4;
    }
    result.comparison = below(8);
    result.unnormalized = !common_ && view.shape <= abi::k2D && below(3) == 0;
    if (result.unnormalized) result.addressMode = {abi::kClampToEdge, abi::kClampToBorder};
    return result;
  }

  std::mt19937 random_;
  bool common_;

 public:
  ViewDescription view;
  TestImage image;
  SamplerDescription sampler;
  bool compares;
};

}  // namespace rl::test
