// The general routines of general.h, for lanes that can be served together.
//
// Those may use different images and samplers, if their formats, swizzles and sampler states agree. So the
// code branches on all of these, and only sizes and addresses differ by lane.
#pragma once

#include "shaderlib/gradients.h"
#include "shaderlib/sampler.h"

namespace rl::shaderlib::inline RL_BUILD {

// Each of these holds a routine's operands, in their order.

struct FetchRequest {
  Pointers images;
  Place place;
};

struct WriteRequest {
  Pointers images;
  Word x, y, z, layer;
  Texel texel;
};

struct GradientRequest : SampleRequest {
  Direction dx, dy;
};

// Some lanes of a request, with their descriptors.
struct ImageGroup {
  RL_INLINE ImageGroup(const auto& request, const Lanes& lanes)
      : lanes(lanes.mask), image(request.images, lanes) {}

  // The lanes that cannot be served together with the first.
  RL_INLINE friend Mask outsidersOf(const ImageGroup& group) {
    return group.image.kindBits != __builtin_bit_cast(uint32_t, group.image.kind());
  }
  RL_INLINE bool isNull() const { return image.kind().format == 0; }

  Mask lanes;
  Images image;
};

class SampleGroup : public ImageGroup {
 public:
  RL_INLINE SampleGroup(const SampleRequest& request, const Lanes& lanes)
      : ImageGroup(request, lanes),
        samplers_(request.samplers, lanes),
        words_(samplers_.load(0, sizeof(abi::SamplerDescriptor))),
        mode_(static_cast<const abi::SamplerDescriptor*>(samplers_.first())->state,
              __builtin_bit_cast(SampleOptions, laneOf(request.options, lanes.first)),
              any(lanes.mask && request.offsets != 0)) {}

  RL_INLINE friend Mask outsidersOf(const SampleGroup& group) {
    return outsidersOf(static_cast<const ImageGroup&>(group)) ||
           group.words_.word[0] != __builtin_bit_cast(uint32_t, group.mode_.state);
  }

  RL_INLINE const SampleMode& mode() const { return mode_; }

  // Applies the sampler's bias and limits. Other lanes get the first level, which costs the least.
  RL_INLINE Real adjust(Real lod) const {
    return pick(lanes,
                clampTo(lod + floatOf(words_.word[1]), floatOf(words_.word[2]), floatOf(words_.word[3])),
                0.0f);
  }

 private:
  Objects samplers_;
  Words words_;
  SampleMode mode_;
};

// None of these takes a null image.

RL_INLINE Texel fetch(const FetchRequest& request, const ImageGroup& group) {
  return fetchTexel(group.image, request.place);
}

RL_INLINE Texel write(const WriteRequest& request, const ImageGroup& group) {
  withLayout(group.image.kind(), [&](const abi::TexelLayout& layout, bool) {
    if (layout.compression == None)
      writeTexel(group.image, layout, {request.x, request.y, request.z, request.layer, Word(0)},
                 request.texel, group.lanes);
  });
  return {};
}

[[gnu::noinline]] inline Texel sampleInAnyMode(const Images& image, const SampleMode& mode,
                                               const SampleRequest& request, Real lod) {
  auto sampleIn = [&](const SampleMode& known) __attribute__((always_inline)) {
    return Sampler(AnyTexels{image}, known, request).sample(lod);
  };
  if (kLanes > 1 && !mode.compares && !mode.hasOffsets) {
    if (mode.shape == abi::kCube) return sampleIn(mode.asSimple(abi::kCube));
    if (mode.shape == abi::k3D) return sampleIn(mode.asSimple(abi::k3D));
  }
  return sampleIn(mode);
}

RL_INLINE Texel sample(const SampleRequest& request, const SampleGroup& group) {
  const Images& image = group.image;
  Real lod = group.adjust(request.lod);
  auto samplePlain = [&](const abi::TexelLayout& layout, bool isConstant) {
    return Sampler(FlatTexels{image, layout, isConstant}, group.mode().asPlain(), request).sample(lod);
  };
  // One invocation's code is kept small, as a GPU compiles it with every pipeline.
  Texel texel = kLanes > 1 && group.mode().isPlain()
                    ? withLayout(image.kind(), samplePlain)
                    : copyOf(sampleInAnyMode(Images(image), SampleMode(group.mode()), request, lod));
  return swizzled(image.kind().swizzles, formatOf(image.kind()).layout.encoding, texel);
}

RL_INLINE Texel gather(const SampleRequest& request, const SampleGroup& group) {
  if (kLanes > 1 && group.mode().isPlain())
    return Sampler(AnyTexels{group.image}, group.mode().asPlain(), request).gather();
  return Sampler(AnyTexels{group.image}, group.mode(), request).gather();
}

// `sampleAt` serves a SampleRequest for those lanes.
RL_INLINE Texel averageProbes(const SampleRequest& request, const Probes& probes, Mask lanes, auto sampleAt) {
  SampleRequest probe = request;
  probe.lod += probes.lod;
  Mask hasSeveral = lanes && probes.count > 1;
  Texel sum{};
  float number = 0;
  RL_ROLLED do {
    if (any(hasSeveral)) {
      const Real axis[] = {probes.axis.x, probes.axis.y, probes.axis.z};
      RL_UNROLL for (uint32_t i = 0; i < 3; ++i)
        probe.at[i] = pick(hasSeveral, fused(axis[i], probes.offset(number), request.at[i]), request.at[i]);
    }
    Texel texel = sampleAt(probe);
    if (!any(hasSeveral)) return texel;
    sum = number == 0 ? texel : blend(probes.count > number, accumulated(sum, 1, texel), sum);
    ++number;
  } while (any(hasSeveral && probes.count > number));
  RL_UNROLL for (Word& channel : sum.channel)
    channel = pick(hasSeveral, bitsOf(floatOf(channel) / probes.count), channel);
  return sum;
}

RL_INLINE Texel sampleByGradients(const GradientRequest& request, const SampleGroup& group, auto sampleAt) {
  const SampleMode& mode = group.mode();
  uint32_t most = isInteger(formatOf(group.image.kind()).layout.encoding) ? 1 : mode.state.extraProbes + 1;
  Probes probes = probesFor(group.image, mode.shape, {request.at[0], request.at[1], request.at[2]},
                            request.dx, request.dy, most);
  return averageProbes(request, probes, group.lanes, sampleAt);
}

}  // namespace rl::shaderlib::inline RL_BUILD
