// The general routines of general.h, for any number of lanes.
//
// Lanes may use different images and samplers. Those whose formats, swizzles and sampler states agree are
// served together, so the code branches on all of these, and only sizes and addresses differ by lane.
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

struct GradientRequest {
  SampleRequest sample;
  Direction dx, dy;
};

// Calls `serve` with the images of each group of lanes that are of one kind and that `agree` with their first
// lane. A null image gives zeros.
template <class Agree, class Serve>
RL_INLINE Texel forEachGroup(const Pointers& descriptors, Mask waiting, Agree agree, Serve serve) {
  Texel result{};
  for (Mask lanes = waiting; any(waiting);) {
    Images image(descriptors, lanes);
    Mask alike = lanes && image.kindBits == __builtin_bit_cast(uint32_t, image.kind());
    [[clang::always_inline]] alike &= agree(lanes);
    if (any(alike != lanes)) {
      lanes = alike;
      continue;
    }
    [[clang::always_inline]] if (image.kind().format != 0)
      result = blend(lanes, serve(image, lanes), result);
    lanes = waiting = waiting && !lanes;
  }
  return result;
}

constexpr auto kAllAgree = [](Mask lanes) { return lanes; };

RL_INLINE Texel serveFetch(const FetchRequest& request, Mask active) {
  return forEachGroup(request.images, active, kAllAgree,
                      [&](const Images& image, Mask) { return fetchTexel(image, request.place); });
}

RL_INLINE Texel serveWrite(const WriteRequest& request, Mask active) {
  return forEachGroup(request.images, active, kAllAgree, [&](const Images& image, Mask lanes) {
    auto write = [&](const abi::TexelLayout& layout) {
      if (layout.compression == None)
        writeTexel(image, layout, {request.x, request.y, request.z, request.layer, Word(0)}, request.texel,
                   lanes);
    };
    withLayout(image.kind(), write, write);
    return Texel{};
  });
}

// The sampler of each lane.
class Samplers {
 public:
  RL_INLINE Samplers(const SampleRequest& request, Mask active)
      : request_(request),
        words_(Objects(request.samplers, active).load(0, sizeof(abi::SamplerDescriptor))) {}

  RL_INLINE Mask agree(Mask lanes) const {
    return words_.word[0] == firstOf(words_.word[0], lanes) &&
           request_.options == firstOf(request_.options, lanes);
  }

  RL_INLINE SampleMode mode(Mask lanes) const {
    return {__builtin_bit_cast(abi::SamplerState, firstOf(words_.word[0], lanes)),
            __builtin_bit_cast(SampleOptions, firstOf(request_.options, lanes)),
            any(lanes && request_.offsets != 0)};
  }

  // The other lanes get the first level, which costs the least.
  RL_INLINE Real adjust(Real lod, Mask lanes) const {
    return pick(lanes,
                clampTo(lod + floatOf(words_.word[1]), floatOf(words_.word[2]), floatOf(words_.word[3])),
                0.0f);
  }

 private:
  const SampleRequest& request_;
  Words words_;
};

template <class Serve>
RL_INLINE Texel forEachMode(const SampleRequest& request, Mask active, Serve serve) {
  Samplers samplers(request, active);
  return forEachGroup(
      request.images, active, [&](Mask lanes) { return samplers.agree(lanes); },
      [&](const Images& image, Mask lanes) {
        [[clang::always_inline]] return serve(image, samplers, lanes);
      });
}

[[gnu::noinline]] inline Texel sampleInAnyMode(const Images& image, const SampleMode& mode,
                                               const SampleRequest& request, const Real (&at)[4],
                                               const Real& lod) {
  return Sampler(AnyTexels{image}, mode, request, at).sample(lod);
}

RL_INLINE Texel sampleOnce(const Images& image, const SampleMode& mode, const SampleRequest& request,
                           const Real (&at)[4], Real lod) {
  if (kLanes > 1 && mode.isPlain()) return Sampler(AnyTexels{image}, mode.asPlain(), request, at).sample(lod);
  return sampleInAnyMode(image, mode, request, at, lod);
}

RL_INLINE Texel swizzled(const Images& image, const Texel& texel) {
  return swizzled(image.kind().swizzles, formatOf(image.kind()).layout.encoding, texel);
}

RL_INLINE Texel serveSample(const SampleRequest& request, Mask active) {
  return forEachMode(request, active, [&](const Images& image, const Samplers& samplers, Mask lanes) {
    return swizzled(image, sampleOnce(image, samplers.mode(lanes), request, request.at,
                                      samplers.adjust(request.lod, lanes)));
  });
}

RL_INLINE Texel averageProbes(const Images& image, const SampleMode& mode, const SampleRequest& request,
                              const Probes& probes, Real lod, Mask lanes) {
  Texel sum = emptySum();
  float probe = 0;
  RL_ROLLED do {
    Real offset = probes.offset(probe);
    auto moved = [&](Real coordinate, Real step) {
      return pick(offset == 0, coordinate, fused(step, offset, coordinate));
    };
    Real at[] = {moved(request.at[0], probes.axis.x), moved(request.at[1], probes.axis.y),
                 moved(request.at[2], probes.axis.z), request.at[3]};
    Texel texel = sampleOnce(image, mode, request, at, lod);
    sum = probe == 0 ? texel : blend(probes.count > probe, accumulated(sum, 1, texel), sum);
    ++probe;
  }
  while (any(lanes && probes.count > probe));
  if (probe == 1) return sum;
  RL_UNROLL for (Word& channel : sum.channel) channel =
      pick(probes.count > 1, bitsOf(floatOf(channel) / probes.count), channel);
  return sum;
}

RL_INLINE Texel serveGradientSample(const GradientRequest& gradients, Mask active) {
  const SampleRequest& request = gradients.sample;
  return forEachMode(request, active, [&](const Images& image, const Samplers& samplers, Mask lanes) {
    SampleMode mode = samplers.mode(lanes);
    uint32_t most = isInteger(formatOf(image.kind()).layout.encoding) ? 1 : mode.state.extraProbes + 1;
    Probes probes = probesFor(image, mode.options.shape, {request.at[0], request.at[1], request.at[2]},
                              gradients.dx, gradients.dy, most);
    return swizzled(image, averageProbes(image, mode, request, probes,
                                         samplers.adjust(probes.lod + request.lod, lanes), lanes));
  });
}

RL_INLINE Texel serveGather(const SampleRequest& request, Mask active) {
  return forEachMode(request, active, [&](const Images& image, const Samplers& samplers, Mask lanes) {
    return Sampler(AnyTexels{image}, samplers.mode(lanes), request, request.at).gather();
  });
}

}  // namespace rl::shaderlib::inline RL_BUILD
