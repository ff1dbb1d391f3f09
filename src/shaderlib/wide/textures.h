// The commonest sampling, in about half the instructions: all lanes read one flat image of a usual format,
// with one sampler that repeats or clamps, and filters linearly or gathers. It gives the same bits as
// Sampler.
#pragma once

#include "shaderlib/requests.h"

namespace rl::shaderlib::inline RL_BUILD {

class Texture {
 public:
  // The lanes must share their descriptors.
  template <bool IsGather>
  RL_INLINE static bool suits(const SampleRequest& request, uint32_t first) {
    // The bits of the state that matter. The mode kRepeat has none, and kClampToEdge has one.
    constexpr abi::SamplerState kLinear{.magnifyLinear = !IsGather, .minifyLinear = !IsGather};
    constexpr abi::SamplerState kDecisive{.magnifyLinear = !IsGather,
                                          .minifyLinear = !IsGather,
                                          .unnormalized = 1,
                                          .addressU = 7 ^ abi::kClampToEdge,
                                          .addressV = 7 ^ abi::kClampToEdge};
    auto bits = [](auto fields) { return __builtin_bit_cast(uint32_t, fields); };
    const Word options = IsGather ? request.options & ~bits(SampleOptions{.component = 3}) : request.options;
    const auto& sampler = *reinterpret_cast<const abi::SamplerDescriptor*>(request.samplers.lane[first]);
    const auto& image = *reinterpret_cast<const abi::ImageDescriptor*>(request.images.lane[first]);
    return (bits(sampler.state) & bits(kDecisive)) == bits(kLinear) &&
           !(IsGather && image.kind.swizzles != 0) &&
           !any(((options ^ uint32_t{abi::k2D}) | request.offsets) != 0) &&
           withLayout(image.kind, [](const abi::TexelLayout&, bool isConstant) { return isConstant; });
  }

  RL_INLINE Texture(const SampleRequest& request, const Lanes& lanes)
      : image_(reinterpret_cast<const abi::ImageDescriptor*>(request.images.lane[lanes.first])),
        sampler_(reinterpret_cast<const abi::SamplerDescriptor*>(request.samplers.lane[lanes.first])),
        lanes_(lanes.mask) {}

  RL_INLINE Texel sample(const SampleRequest& request) const {
    return sampleAt(image_, sampler_, request.at[0], request.at[1], adjust(request.lod));
  }

  RL_INLINE Texel sample(const GradientRequest& request) const {
    const Images image(everyLane(image_));
    const uint32_t most = sampler_->state.extraProbes + 1;
    auto squared = [&](const Direction& step) { return squaredStep(image, abi::k2D, {}, step); };
    // The logarithm is a long wait, and often makes no difference.
    if ((image_->levels == 1 && most == 1) ||
        !any(lanes_ &&
             (!(squared(request.dx) <= 1) || !(squared(request.dy) <= 1) || adjust(request.lod) > 0)))
      return sampleAt(image_, sampler_, request.at[0], request.at[1], Real(0));
    Probes probes = probesFor(image, abi::k2D, {}, request.dx, request.dy, most);
    return averageProbes(request, probes, lanes_, [&](const SampleRequest& probe) { return sample(probe); });
  }

  RL_INLINE Texel gather(const SampleRequest& request, uint32_t channel) const {
    const Images image(everyLane(image_));
    const abi::SamplerState state = sampler_->state;
    const Real s = reduced(request.at[0], state.addressU), t = reduced(request.at[1], state.addressV);
    const Words square = withLayout(image.kind(), [&](const abi::TexelLayout& layout, bool isConstant) {
      if (!isConstant) __builtin_unreachable();
      return channelOfSquare(layout, image.address, squareAt(image, layout, state, s, t, Word(0)).position,
                             channel);
    });
    return inOrderOfGather(square);
  }

 private:
  RL_INLINE static Real reduced(Real coordinate, uint32_t address) {
    return address == abi::kRepeat ? fractionOf(coordinate) : coordinate;
  }

  RL_INLINE Real adjust(Real lod) const {
    return pick(lanes_, clampTo(lod + sampler_->lodBias, sampler_->minLod, sampler_->maxLod), 0.0f);
  }

  RL_INLINE static Span inside(const Pair& pair) {
    return {{Word(pair.first), Word(pair.first) + 1}, {pair.weight[0], pair.weight[1]}};
  }

  RL_INLINE static Taps squareAt(const Images& image, const abi::TexelLayout& layout, abi::SamplerState state,
                                 Real s, Real t, Word index) {
    const Level level(image, layout, index);
    const Mask isLinear = -1;
    const Pair u = texelsAt(s, level.width, isLinear), v = texelsAt(t, level.height, isLinear);
    Span x = inside(u), y = inside(v);
    if (any(x.index[0] >= level.width - 1 || y.index[0] >= level.height - 1)) [[unlikely]] {
      auto mode = [](uint32_t address) { return address == abi::kRepeat ? abi::kRepeat : abi::kClampToEdge; };
      x = wrap(u, level.width, mode(state.addressU), false);
      y = wrap(v, level.height, mode(state.addressV), false);
    }
    Taps taps;
    taps.count = 4;
    spanSquare(taps, level, level.start, x, y);
    return taps;
  }

  [[gnu::noinline]] static Texel sampleAt(const abi::ImageDescriptor* descriptor,
                                          const abi::SamplerDescriptor* sampler, Real s, Real t, Real lod) {
    const Images image(everyLane(descriptor));
    const abi::SamplerState state = sampler->state;
    s = reduced(s, state.addressU);
    t = reduced(t, state.addressV);
    return withLayout(image.kind(), [&](const abi::TexelLayout& layout, bool isConstant) {
      if (!isConstant) __builtin_unreachable();
      auto filterAt = [&](Word level) __attribute__((always_inline)) {
        return sumSquares(layout, image.address, squareAt(image, layout, state, s, t, level));
      };
      Texel texel =
          any(lod > 0) ? blendLevels(levelsAt(lod, image.levels, state.mipmapLinear), filterAt) : filterAt(0);
      return swizzled(image.kind().swizzles, layout.encoding, texel);
    });
  }

  const abi::ImageDescriptor* image_;
  const abi::SamplerDescriptor* sampler_;
  Mask lanes_;
};

}  // namespace rl::shaderlib::inline RL_BUILD
