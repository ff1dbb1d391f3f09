// The general routines for one invocation.
#include "shaderlib/general.h"

#include "shaderlib/requests.h"

using namespace rl::abi;
using namespace rl::shaderlib;

namespace {

RL_INLINE TexelVector vectorOf(const Texel& texel) {
  return {texel.channel[0], texel.channel[1], texel.channel[2], texel.channel[3]};
}

template <class Group, class Request>
RL_INLINE TexelVector serve(Texel (*routine)(const Request&, const Group&), const Request& request) {
  Group group(request, {});
  [[clang::always_inline]] return vectorOf(group.isNull() ? Texel{} : routine(request, group));
}

// Images with kImageFourBytes, in a plain mode.
struct FourByteTexels {
  static constexpr TexelLayout kLayout{.size = 4};

  const Images& image;

  RL_INLINE static const TexelLayout& layout() { return kLayout; }
  RL_INLINE Texel sum(const Taps& taps) const {
    Texel sum = emptySum();
    RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap)
      sum = accumulated(sum, taps.weight[tap],
                        decodeFourBytes(image.kind().flags, loadWord(image.address + taps.position[tap], 4)));
    return sum;
  }
};

[[gnu::noinline]] TexelVector sampleAnything(const ImageDescriptor* image, const SamplerDescriptor* sampler,
                                             uint32_t options, uint32_t offsets, float x, float y, float z,
                                             float w, float lod, float reference) {
  return serve(sample,
               {everyLane(image), everyLane(sampler), options, offsets, {x, y, z, w}, lod, reference});
}

}  // namespace

[[gnu::noinline]] TexelVector rl_general_fetch(const ImageDescriptor* image, uint32_t x, uint32_t y,
                                               uint32_t z, uint32_t layer, uint32_t level) {
  return serve(fetch, {everyLane(image), {x, y, z, layer, level}});
}

[[gnu::noinline]] void rl_general_write(const ImageDescriptor* image, uint32_t x, uint32_t y, uint32_t z,
                                        uint32_t layer, uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
  serve(write, {everyLane(image), x, y, z, layer, {r, g, b, a}});
}

// A GPU inlines this one, so that the commonest textures cost it no call.
TexelVector rl_general_sample(const ImageDescriptor* image, const SamplerDescriptor* sampler,
                              uint32_t options, uint32_t offsets, float x, float y, float z, float w,
                              float lod, float reference) {
  SampleRequest request{everyLane(image), everyLane(sampler), options, offsets, {x, y, z, w}, lod, reference};
  SampleGroup group(request, {});
  if (!group.mode().isPlain() || !(image->kind.flags & kImageFourBytes))
    return sampleAnything(image, sampler, options, offsets, x, y, z, w, lod, reference);
  return vectorOf(
      Sampler(FourByteTexels{group.image}, group.mode().asPlain(), request).sample(group.adjust(lod)));
}

[[gnu::noinline]] TexelVector rl_general_sample_gradient(const ImageDescriptor* image,
                                                         const SamplerDescriptor* sampler, uint32_t options,
                                                         uint32_t offsets, float x, float y, float z, float w,
                                                         float bias, float reference, float dxX, float dxY,
                                                         float dxZ, float dyX, float dyY, float dyZ) {
  SampleRequest request{everyLane(image), everyLane(sampler), options, offsets, {x, y, z, w}, bias,
                        reference};
  auto sampleAt = [&](const SampleRequest& at) {
    TexelVector texel = rl_general_sample(image, sampler, options, offsets, at.at[0], at.at[1], at.at[2], w,
                                          at.lod, reference);
    return Texel{texel.x, texel.y, texel.z, texel.w};
  };
  return vectorOf(
      sampleByGradients({request, {dxX, dxY, dxZ}, {dyX, dyY, dyZ}}, SampleGroup(request, {}), sampleAt));
}

[[gnu::noinline]] TexelVector rl_general_gather(const ImageDescriptor* image,
                                                const SamplerDescriptor* sampler, uint32_t options,
                                                uint32_t offsets, float x, float y, float z, float w,
                                                float lod, float reference) {
  return serve(gather,
               {everyLane(image), everyLane(sampler), options, offsets, {x, y, z, w}, lod, reference});
}
