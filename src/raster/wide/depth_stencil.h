// The depth bounds, stencil and depth tests.
#pragma once

#include "raster/wide/batch_texels.h"

namespace rl::raster::inline RL_BUILD {

// Needs no branch, as an operator's value is the sum of the outcomes that pass.
class Comparison {
 public:
  RL_INLINE explicit Comparison(draw::CompareOp op)
      : less_(passes(op, abi::kPassLess)),
        equal_(passes(op, abi::kPassEqual)),
        greater_(passes(op, abi::kPassGreater)) {}

  template <class T>
  RL_INLINE Mask operator()(T reference, T stored) const {
    return pick(reference < stored, less_, pick(reference > stored, greater_, equal_));
  }

 private:
  RL_INLINE static Mask passes(draw::CompareOp op, uint32_t outcome) {
    return uint32_t(op) & outcome ? -1 : 0;
  }

  Mask less_, equal_, greater_;
};

RL_INLINE Word applyStencilOp(draw::StencilOp op, Word stored, uint32_t reference) {
  switch (op) {
    case draw::StencilOp::Zero:
      return 0;
    case draw::StencilOp::Replace:
      return reference;
    case draw::StencilOp::IncrementAndClamp:
      return least(stored + 1, Word(255));
    case draw::StencilOp::DecrementAndClamp:
      return most(stored, Word(1)) - 1;
    case draw::StencilOp::Invert:
      return ~stored;
    case draw::StencilOp::IncrementAndWrap:
      return stored + 1;
    case draw::StencilOp::DecrementAndWrap:
      return stored - 1;
    default:
      return stored;
  }
}

// Updates the stencil of the live lanes, and returns those that pass both tests.
RL_INLINE Mask testStencil(const draw::StencilFace& face, const BatchTexels& texels, Mask live,
                           Mask depthPasses) {
  Word stored = texels.read().word[0];
  Mask passes =
      Comparison(face.compare)(Int(face.reference & face.compareMask), Int(stored & face.compareMask));
  if (face.writeMask != 0) {
    auto after = [&](draw::StencilOp op) { return applyStencilOp(op, stored, face.reference); };
    Word next = pick(passes, pick(depthPasses, after(face.pass), after(face.depthFail)), after(face.fail));
    texels.write({stored ^ ((stored ^ next) & Word(live) & face.writeMask)});
  }
  return live & passes & depthPasses;
}

RL_INLINE Real interpolateDepth(const abi::FragmentBatch& batch, uint32_t samples, uint32_t sample) {
  constexpr Real kLaneX{0, 1, 0, 1, 0, 1, 0, 1}, kLaneY{0, 0, 1, 1, 0, 0, 1, 1};
  const abi::Primitive& primitive = *batch.primitive;
  auto quads = [](const int32_t* both) { return Int(load<Vector<int32_t, 2>>(both).xxxxyyyy); };
  Real x = toReal(quads(batch.x) - primitive.originX) + (kLaneX + sampleX(samples, sample));
  Real y = toReal(quads(batch.y) - primitive.originY) + (kLaneY + sampleY(samples, sample));
  return fused(Real(primitive.depth.perX), x,
               fused(Real(primitive.depth.perY), y, Real(primitive.depth.atOrigin)));
}

// One sample of one batch, against a depth attachment of this format.
template <uint32_t Format>
class DepthSample {
 public:
  RL_INLINE explicit DepthSample(const BatchTexels& texels) : texels_(texels), word_(texels.read().word[0]) {}

  RL_INLINE Mask isWithin(float low, float high) const {
    return (key(word_) >= key(encoded(low))) & (key(word_) <= key(encoded(high)));
  }

  RL_INLINE Mask passes(const Comparison& compare, Word depth) const {
    return compare(key(depth), key(word_));
  }
  RL_INLINE void write(Mask lanes, Word depth) const { texels_.write({pick(lanes, depth, word_)}); }
  RL_INLINE static Word encoded(Real depth) { return encodeChannel(kLayout, 0, bitsOf(depth)); }

  static constexpr abi::TexelLayout kLayout = kFormatIndex.formats[Format].layout;

 private:
  RL_INLINE static auto key(Word word) {
    if constexpr (kLayout.encoding == abi::Encoding::Float)
      return floatOf(word);
    else
      return Int(word & lowMask(kLayout.bits[0]));
  }

  const BatchTexels& texels_;
  Word word_;
};

// Plain state has interpolated depths, whole quads within the area, and no test but that of depth.
template <uint32_t Format, uint32_t Samples>
[[gnu::noinline]] void testAs(const DepthStencilTests& shared, Fragments fragments, const abi::Row* depths) {
  using Depth = DepthSample<Format>;
  constexpr bool kIsPlain = Samples != kAnyState;
  const DepthStencilTests tests = shared;
  const draw::DepthStencil& state = tests.state;
  const Comparison compare(state.depthTest ? state.depthCompare : draw::CompareOp::Always);
  for (uint32_t i = 0; i < fragments.count; ++i) {
    const abi::FragmentBatch& batch = fragments.batches[i];
    auto testSample = [&](uint32_t sample, uint32_t lanes) RL_FLAT {
      auto texelsOf = [&](const draw::Attachment& attachment, uint32_t size) {
        return BatchTexels(attachment, size, batch, sample, lanes, !kIsPlain && fragments.isRagged);
      };
      auto withStencil = [&](Mask live, Mask depthPasses) {
        if (kIsPlain || !state.stencilTest) return live & depthPasses;
        const draw::StencilFace& face =
            batch.primitive->isFrontFacing ? shared.state.front : shared.state.back;
        return testStencil(face, texelsOf(tests.stencil, 1), live, depthPasses);
      };
      Mask live = maskOf(lanes);
      if (!kIsPlain && !state.depthTest && !state.boundsTest) return laneBitsOf(withStencil(live, -1));

      BatchTexels texels = texelsOf(tests.depth, Depth::kLayout.size);
      Depth stored(texels);
      if (!kIsPlain && state.boundsTest) live &= stored.isWithin(state.minBound, state.maxBound);
      Real value = !kIsPlain && depths ? load<Real>(depths->words + kLanes * i)
                                       : interpolateDepth(batch, kIsPlain ? Samples : tests.samples, sample);
      Word depth = Depth::encoded(clampTo(value, tests.minDepth, tests.maxDepth));
      live = withStencil(live, stored.passes(compare, depth));
      if (state.depthWrite) stored.write(live, depth);
      return laneBitsOf(live);
    };
    uint32_t passed = 0;
    forEachSample<Samples>(fragments.live[i], [&](uint32_t sample, uint32_t lanes) RL_FLAT {
      passed |= testSample(sample, lanes) << kLanes * sample;
    });
    fragments.live[i] = passed;
  }
}

inline void testFragments(const DepthStencilTests& tests, const Fragments& fragments,
                          const abi::Row* depths) {
  const draw::DepthStencil& state = tests.state;
  bool isPlain = !depths && !state.stencilTest && !state.boundsTest && !fragments.isRagged;
  auto run = [&]<uint32_t Format>() {
    (!isPlain             ? testAs<Format, kAnyState>
     : tests.samples == 1 ? testAs<Format, 1>
                          : testAs<Format, abi::kSampleCount>)(tests, fragments, depths);
  };
  if (tests.depth.format == kD16Unorm) return run.operator()<kD16Unorm>();
  if (tests.depth.format == kD24Unorm) return run.operator()<kD24Unorm>();
  run.operator()<kD32Float>();
}

}  // namespace rl::raster::inline RL_BUILD
