// What becomes of a fragment shader's outputs.
#pragma once

#include "raster/wide/batch_texels.h"
#include "raster/wide/blend.h"

namespace rl::raster::inline RL_BUILD {

// `keeps` gives the lanes of a batch's word of the row that keep a sample.
RL_INLINE void reduceCoverage(const abi::Row& row, uint32_t samples, Fragments fragments, auto keeps) {
  for (uint32_t i = 0; i < fragments.count; ++i) {
    Word word = load<Word>(row.words + kLanes * i);
    uint32_t kept = 0;
    RL_ROLLED for (uint32_t sample = 0; sample < samples; ++sample)
      kept |= laneBitsOf(keeps(word, sample)) << kLanes * sample;
    fragments.live[i] &= kept;
  }
}

inline void applySampleMask(const abi::Row& masks, uint32_t samples, const Fragments& fragments) {
  reduceCoverage(masks, samples, fragments,
                 [](Word mask, uint32_t sample) { return (mask >> sample & 1) != 0; });
}

inline void applyAlpha(const abi::Row& alphas, uint32_t samples, const Fragments& fragments) {
  reduceCoverage(alphas, samples, fragments, [&](Word alpha, uint32_t sample) {
    return floatOf(alpha) * float(samples) >= float(sample) + 0.5f;
  });
}

RL_INLINE Color colorOf(const Texel& texel) {
  return colorFrom([&](uint32_t i) { return floatOf(texel.channel[i]); });
}

// Plain state has whole quads within the area, and no channel that is masked.
template <uint32_t Samples>
class Merger {
 public:
  RL_INLINE Merger(const abi::TexelLayout& layout, const ColorTarget& target, const Fragments& fragments,
                   const abi::Row* outputs)
      : layout_(layout),
        target_(target),
        fragments_(fragments),
        outputs_(outputs),
        own_(outputs + target.firstRow) {}

  // For fragments that are all live.
  RL_INLINE void overwrite() const {
    for (size_t i = 0; i < fragments_.count; ++i)
      texelsOf(i, 0, kAllLanes).write(encode(layout_, sourceOf(i)));
  }

  RL_INLINE void replace() const {
    for (size_t i = 0; i < fragments_.count; ++i) {
      Words source = encode(layout_, sourceOf(i));
      update(i, [&](const Words&) { return source; });
    }
  }

  RL_INLINE void combineBits() const {
    for (size_t i = 0; i < fragments_.count; ++i) {
      Words source = encode(layout_, sourceOf(i));
      update(i, [&](Words words) {
        RL_UNROLL for (uint32_t word = 0; word < 4; ++word)
          words.word[word] = applyLogicOp(target_.logicOp, source.word[word], words.word[word]);
        return words;
      });
    }
  }

  RL_INLINE void blendByAlpha() const {
    const AlphaEquation color(target_.color), alpha(target_.alpha);
    blendWith([&](const Blender& blender) RL_FLAT { return blender.apply(color); },
              [&](const Blender& blender) RL_FLAT { return blender.apply(alpha); });
  }

  RL_INLINE void blend() const {
    blendWith([&](const Blender& blender) RL_FLAT { return blender.apply(target_.color); },
              [&](const Blender& blender) RL_FLAT { return blender.apply(target_.alpha); });
  }

 private:
  static constexpr bool kIsPlain = Samples != kAnyState;

  RL_INLINE void blendWith(auto colorBy, auto alphaBy) const {
    for (size_t i = 0; i < fragments_.count; ++i)
      update(i, [&](const Words& stored) {
        Blender blender(layout_.encoding, colorOf(sourceOf(i)), colorOf(decode(layout_, stored)),
                        outputs_[abi::kSecondColorOutput].words + kLanes * i, target_.constants);
        Color color = colorBy(blender), alpha = alphaBy(blender);
        return encode(layout_, {bitsOf(color.channel[0]), bitsOf(color.channel[1]), bitsOf(color.channel[2]),
                                bitsOf(alpha.channel[3])});
      });
  }

  RL_INLINE Texel sourceOf(size_t batch) const {
    Texel texel;
    RL_UNROLL for (size_t i = 0; i < 4; ++i)
      texel.channel[i] = load<Word>(own_[i].words + kLanes * batch);
    return texel;
  }

  RL_INLINE BatchTexels texelsOf(size_t batch, uint32_t sample, uint32_t lanes) const {
    return {target_.attachment,
            layout_.size,
            fragments_.batches[batch],
            sample,
            lanes,
            !kIsPlain && fragments_.isRagged};
  }

  // `change` gives the new texels for the stored ones.
  RL_INLINE void update(size_t batch, auto change) const {
    forEachSample<Samples>(fragments_.live[batch], [&](uint32_t sample, uint32_t lanes) RL_FLAT {
      BatchTexels texels = texelsOf(batch, sample, lanes);
      Words words = texels.read(), changed;
      [[clang::always_inline]] changed = change(words);
      RL_UNROLL for (uint32_t i = 0; i < 4; ++i) {
        Word kept = kIsPlain ? 0 : (words.word[i] ^ changed.word[i]) & ~target_.writtenBits[i];
        words.word[i] = pick(maskOf(lanes), changed.word[i] ^ kept, words.word[i]);
      }
      texels.write(words);
    });
  }

  const abi::TexelLayout& layout_;
  // Copies, which no store to an attachment can change.
  const ColorTarget target_;
  const Fragments fragments_;
  const abi::Row *outputs_, *own_;
};

RL_INLINE bool areAllLive(const Fragments& fragments) {
  uint32_t common = kAllLanes;
  for (uint32_t i = 0; i < fragments.count; ++i) common &= fragments.live[i];
  return common == kAllLanes;
}

// Has loops of its own for the usual ways to draw. Plain state with several samples does not blend.
template <uint32_t Format, uint32_t Samples>
[[gnu::noinline]] void mergeAs(const ColorTarget& target, const Fragments& fragments,
                               const abi::Row* outputs) {
  const Merger<Samples> merger(formatOf(Format).layout, target, fragments, outputs);
  if (Samples > 1 || target.mode == ColorTarget::Mode::Replace)
    return Samples == 1 && areAllLive(fragments) ? merger.overwrite() : merger.replace();
  if (AlphaEquation::expresses(target.color) && AlphaEquation::expresses(target.alpha))
    return merger.blendByAlpha();
  merger.blend();
}

template <uint32_t Format>
RL_INLINE bool tryMergeAs(const ColorTarget& target, const Fragments& fragments, const abi::Row* outputs) {
  if (target.attachment.format != Format || target.mode == ColorTarget::Mode::Logic) return false;
  bool isPlain = !fragments.isRagged && target.writesAll;
  if (isPlain && target.attachment.samples == 1)
    mergeAs<Format, 1>(target, fragments, outputs);
  else if (isPlain && target.mode == ColorTarget::Mode::Replace)
    mergeAs<Format, abi::kSampleCount>(target, fragments, outputs);
  else
    mergeAs<Format, kAnyState>(target, fragments, outputs);
  return true;
}

inline void mergeColor(const ColorTarget& target, const Fragments& fragments, const abi::Row* outputs) {
  auto tryEach = [&]<uint32_t... Formats>() {
    return (tryMergeAs<Formats>(target, fragments, outputs) || ...);
  };
  if (tryEach.operator()<kBgra8Unorm, kRgba8Unorm, kBgra8Srgb, kRgba8Srgb, kRgba16Float, kRgba32Float>())
    return;
  const Merger<kAnyState> merger(formatOf(target.attachment.format).layout, target, fragments, outputs);
  switch (target.mode) {
    case ColorTarget::Mode::Replace:
      return merger.replace();
    case ColorTarget::Mode::Blend:
      return merger.blend();
    case ColorTarget::Mode::Logic:
      return merger.combineBits();
  }
}

}  // namespace rl::raster::inline RL_BUILD
