// Sampling of any view with any sampler, after Vulkan's chapter "Image Operations".
#pragma once

#include "shaderlib/filter.h"
#include "shaderlib/general.h"

namespace rl::shaderlib::inline RL_BUILD {

// The operands of rl_general_sample, in their order.
struct SampleRequest {
  Pointers images, samplers;
  Word options, offsets;
  Real at[4];
  Real lod, reference;
};

// What is the same in all the lanes that are sampled together.
struct SampleMode {
  RL_INLINE SampleMode(abi::SamplerState state, SampleOptions options, bool hasOffsets)
      : state(state),
        shape(options.shape),
        address{state.addressU, state.addressV, state.addressW},
        component(options.component),
        compares(options.compares),
        hasOffsets(hasOffsets),
        isScaled(!state.unnormalized || isCube(shape)) {
    if (isCube(shape)) address[0] = address[1] = abi::kClampToEdge;
  }

  // One invocation's code is kept small, so only that for several lanes also mirrors.
  RL_INLINE static bool isPlain(uint32_t mode) {
    return mode == abi::kRepeat || mode == abi::kClampToEdge || (kLanes > 1 && mode == abi::kMirroredRepeat);
  }

  // The commonest kind: two dimensions, each of which repeats or clamps to its edge, and nothing else.
  RL_INLINE bool isPlain() const {
    return (shape == abi::k2D || shape == abi::k2DArray) && !compares && !hasOffsets && isScaled &&
           isPlain(address[0]) && isPlain(address[1]);
  }

  // The same as a plain mode, but the optimiser can see what it lacks.
  RL_INLINE SampleMode asPlain() const {
    SampleMode plain = *this;
    plain.shape = isArray(shape) ? abi::k2DArray : abi::k2D;
    RL_UNROLL for (uint32_t& mode : plain.address)
      mode = isPlain(mode) ? mode : abi::kClampToEdge;
    plain.compares = plain.hasOffsets = false;
    plain.isScaled = true;
    return plain;
  }

  // Likewise for a mode of this shape that neither compares nor has offsets.
  RL_INLINE SampleMode asSimple(uint32_t knownShape) const {
    return {state, {.shape = knownShape, .compares = 0, .component = component}, false};
  }

  abi::SamplerState state;
  uint32_t shape, address[3], component;
  bool compares, hasOffsets, isScaled;
};

RL_INLINE Word layerAt(Real coordinate, Word layers) {
  return bitsOf(clampTo(coordinate, 0.0f, toReal(layers - 1)) + kRounder) - bitsOf(kRounder);
}

RL_INLINE Pair levelsAt(Real lod, Word count, bool blends) {
  Int fixedPoint = toInt(clampTo(lod, 0.0f, toReal(count - 1)) * kWholeWeight);
  return pairAt(fixedPoint + (blends ? 0 : kWholeWeight / 2 - 1), blends ? kWholeWeight - 1 : 0);
}

RL_INLINE Texel blendLevels(const Pair& levels, auto filter) {
  Mask needsSecond = levels.weight[1] > 0;
  Texel first;
  // A loop, so that the filter is in the code once.
  RL_ROLLED for (uint32_t second = 0;; second = 1) {
    Texel texel = filter(Word(levels.first) + pick(needsSecond, second, 0u));
    if (second != 0)
      return blend(needsSecond,
                   accumulated(accumulated(emptySum(), levels.weight[0], first), levels.weight[1], texel),
                   first);
    if (!any(needsSecond)) return texel;
    first = texel;
  }
}

// `Texels` has the members of AnyTexels.
template <class Texels>
class Sampler {
 public:
  RL_INLINE Sampler(const Texels& texels, const SampleMode& mode, const SampleRequest& request)
      : texels_(texels), image_(texels.image), mode_(mode), request_(request) {
    uint32_t shape = mode.shape;
    const auto& at = request.at;
    if (isCube(shape)) {
      aimAtCube(at);
      return;
    }
    // A line is a picture of one row.
    coordinate_[0] = reduce(at[0], mode.address[0]);
    coordinate_[1] = dimensionsOf(shape) == 1 ? Real(0.5f) : reduce(at[1], mode.address[1]);
    if (shape == abi::k3D) coordinate_[2] = reduce(at[2], mode.address[2]);
    if (isArray(shape))
      layerOffset_ = layerAt(shape == abi::k1DArray ? at[1] : at[2], image_.layers()) * image_.layerPitch();
  }

  // `lod` has the sampler's bias and limits applied. The result is not yet swizzled.
  RL_INLINE Texel sample(Real lod) const {
    abi::SamplerState state = mode_.state;
    bool isInteger = shaderlib::isInteger(texels_.layout().encoding);
    Mask isLinear = Word(state.magnifyLinear) > uint32_t{isInteger};
    Pair levels{Int(0), {Real(1), Real(0)}};
    if (any(lod > 0)) {
      if (state.minifyLinear != state.magnifyLinear && !isInteger) isLinear = isLinear != (lod > 0);
      levels = levelsAt(lod, image_.levels, state.mipmapLinear && !isInteger);
    }
    return blendLevels(levels,
                       [&](Word level) __attribute__((always_inline)) { return filter(level, isLinear); });
  }

  // One component of each of the four texels that a linear filter would read in the first level.
  RL_INLINE Texel gather() const {
    const abi::Encoding encoding = texels_.layout().encoding;
    const uint32_t source = sourceOf(image_.kind().swizzles, mode_.component);
    if (source < abi::kSwizzleR) {
      const Word constant = source == abi::kSwizzleOne ? oneIn(encoding) : 0;
      return {constant, constant, constant, constant};
    }
    const uint32_t channel = source - abi::kSwizzleR;
    const Taps taps = footprint<true>(0, Word(0) == 0);
    Words square = channelOfSquare(image_, taps.position, channel);
    RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap) {
      Word& value = square.word[tap];
      if (hasBorder()) value = pick(taps.weight[tap] > 0, value, border().channel[channel]);
      if (channel == 0) value = tested(value);
    }
    if (isCube(mode_.shape) && !isInteger(encoding)) fillCorner(square, taps);
    return inOrderOfGather(square);
  }

 private:
  RL_INLINE void aimAtCube(const Real (&at)[4]) {
    Direction direction{at[0], at[1], at[2]};
    face_ = faceOf(direction);
    FaceVector v = ontoFace(face_, direction);
    coordinate_[0] = clampTo(fused(v.s / v.outward, 0.5f, 0.5f), 0.0f, 1.0f);
    coordinate_[1] = clampTo(fused(v.t / v.outward, 0.5f, 0.5f), 0.0f, 1.0f);
    Word layers = image_.layers();
    Word cube = isArray(mode_.shape) ? layerAt(at[3], atLeast(layers / 6, 1u)) : Word(0);
    faces_ = {6 * cube, layers - 1, image_.layerPitch()};
  }

  // For a gather, a tap's weight only tells whether it has a texel.
  template <bool IsGather>
  RL_INLINE Pair pairAlong(uint32_t axis, Word side, Mask isLinear) const {
    Pair pair = texelsAt(coordinate_[axis], mode_.isScaled ? side : Word(1), isLinear);
    if (mode_.hasOffsets) pair.first += signExtend(request_.offsets >> axis * kOffsetBits, kOffsetBits);
    return IsGather ? Pair{pair.first, {Real(1), Real(1)}} : pair;
  }

  template <bool IsGather>
  RL_INLINE Taps footprint(Word index, Mask isLinear) const {
    uint32_t shape = mode_.shape;
    Level level(image_, texels_.layout(), index);
    Pair u = pairAlong<IsGather>(0, level.width, isLinear),
         v = pairAlong<IsGather>(1, level.height, isLinear);
    Span x = wrap(u, level.width, mode_.address[0], mode_.hasOffsets);
    Span y = wrap(v, level.height, mode_.address[1], mode_.hasOffsets);
    Taps taps;
    taps.count = !any(isLinear) ? 1 : shape == abi::k3D ? 8 : 4;
    spanSquare(taps, level,
               isCube(shape) ? faces_.start(level, face_) : level.start + level.ofBytes(layerOffset_), x, y);

    Real inside = (x.weight[0] + x.weight[1]) * (y.weight[0] + y.weight[1]);
    if (shape == abi::k3D) {
      Word depth = sideAt(image_.depth(), index);
      Span z = wrap(pairAlong<IsGather>(2, depth, isLinear), depth, mode_.address[2], mode_.hasOffsets);
      extrudeSquare(taps, level, z);
      inside *= z.weight[0] + z.weight[1];
    }
    if (hasBorder()) taps.borderWeight = 1 - inside;
    if (isCube(shape) && any(isLinear && atLeast(Word(u.first), Word(v.first)) >= level.width - 1))
      crossEdges(taps, Level(level), Faces(faces_), face_, u.first, v.first, isLinear);
    return taps;
  }

  RL_INLINE Texel filter(Word level, Mask isLinear) const {
    Taps taps = footprint<false>(level, isLinear);
    Texel sum = mode_.compares ? sumTests(taps) : texels_.sum(taps);
    if (!hasBorder()) return sum;
    if (isInteger(texels_.layout().encoding)) return blend(taps.borderWeight > 0, border(), sum);
    Texel outside = border();
    outside.channel[0] = tested(outside.channel[0]);
    return accumulatedIfWeighted(sum, taps.borderWeight, outside);
  }

  RL_INLINE Texel sumTests(const Taps& taps) const {
    Texel sum = emptySum(), texel = zeroIn(texels_.layout());
    RL_ROLLED for (uint32_t first = 0; first < taps.count; first += 4) {
      const Words depths = channelOfSquare(image_, taps.position + first, 0);
      RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap) {
        texel.channel[0] = tested(depths.word[tap]);
        sum = accumulated(sum, taps.weight[first + tap], texel);
      }
    }
    return sum;
  }

  RL_INLINE Word tested(Word depth) const {
    if (!mode_.compares) return depth;
    Real reference = request_.reference;
    if (texels_.layout().encoding == Unorm) reference = clampTo(reference, 0.0f, 1.0f);
    return DepthTest{mode_.state.comparison, reference}(depth);
  }

  // A tap beyond a cube's corner has no texel, and gets the mean of the others.
  RL_INLINE static void fillCorner(Words& square, const Taps& taps) {
    Real sum = 0;
    RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap)
      sum += pick(taps.weight[tap] > 0, floatOf(square.word[tap]), 0.0f);
    RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap)
      square.word[tap] = pick(taps.weight[tap] > 0, square.word[tap], bitsOf(sum / 3));
  }

  RL_INLINE bool hasBorder() const {
    return mode_.address[0] == abi::kClampToBorder || mode_.address[1] == abi::kClampToBorder ||
           (mode_.shape == abi::k3D && mode_.address[2] == abi::kClampToBorder);
  }

  RL_INLINE Texel border() const {
    return greyIn(texels_.layout(), mode_.state.whiteBorder, mode_.state.opaqueBorder);
  }

  Texels texels_;
  const Images& image_;
  SampleMode mode_;
  const SampleRequest& request_;
  Real coordinate_[3] = {};
  Word layerOffset_ = 0;
  Word face_ = 0;
  Faces faces_{};
};

}  // namespace rl::shaderlib::inline RL_BUILD
