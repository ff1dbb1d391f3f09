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
    RL_ROLLED for (uint32_t sample = 0; sample < samples; ++sample) kept |= laneBitsOf(keeps(word, sample))
                                                                            << kLanes * sample;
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

// `IsPlain` promises one sample, whole quads within the area, and no channel that is masked.
template <bool IsPlain>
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
        RL_UNROLL for (uint32_t word = 0; word < 4; ++word) words.word[word] =
            applyLogicOp(target_.logicOp, source.word[word], words.word[word]);
        return words;
      });
    }
  }

  RL_INLINE void blendByAlpha() const {
    const AlphaEquation color(target_.color), alpha(target_.alpha);
    blendWith([&](const Blender& blender) { return blender.apply(color); },
              [&](const Blender& blender) { return blender.apply(alpha); });
  }

  RL_INLINE void blend() const {
    blendWith([&](const Blender& blender) { return blender.apply(target_.color); },
              [&](const Blender& blender) { return blender.apply(target_.alpha); });
  }

 private:
  RL_INLINE void blendWith(auto colorBy, auto alphaBy) const {
    for (size_t i = 0; i < fragments_.count; ++i)
      update(i, [&](const Words& stored) {
        Blender blender(layout_.encoding, colorOf(sourceOf(i)), colorOf(decode(layout_, stored)),
                        outputs_[abi::kSecondColourOutput].words + kLanes * i, target_.constants);
        Color color = colorBy(blender), alpha = alphaBy(blender);
        return encode(layout_, {bitsOf(color.channel[0]), bitsOf(color.channel[1]), bitsOf(color.channel[2]),
                                bitsOf(alpha.channel[3])});
      });
  }

  RL_INLINE Texel sourceOf(size_t batch) const {
    Texel texel;
    RL_UNROLL for (size_t i = 0; i < 4; ++i) texel.channel[i] = load<Word>(own_[i].words + kLanes * batch);
    return texel;
  }

  RL_INLINE BatchTexels texelsOf(size_t batch, uint32_t sample, uint32_t lanes) const {
    return {target_.attachment,
            layout_.size,
            fragments_.batches[batch],
            sample,
            lanes,
            !IsPlain && fragments_.isRagged};
  }

  // `change` gives the new texels for the stored ones.
  RL_INLINE void update(size_t batch, auto change) const {
    forEachSample<IsPlain>(fragments_.live[batch], [&](uint32_t sample, uint32_t lanes) {
      BatchTexels texels = texelsOf(batch, sample, lanes);
      Words words = texels.read(), changed;
      [[clang::always_inline]] changed = change(words);
      RL_UNROLL for (uint32_t i = 0; i < 4; ++i) {
        Word kept = IsPlain ? 0 : (words.word[i] ^ changed.word[i]) & ~target_.writtenBits[i];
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

// Has loops of its own for the usual ways to draw.
template <uint32_t Format, bool IsPlain>
[[gnu::noinline]] void mergeAs(const ColorTarget& target, const Fragments& fragments,
                               const abi::Row* outputs) {
  const Merger<IsPlain> merger(formatOf(Format).layout, target, fragments, outputs);
  if (target.mode == ColorTarget::Mode::Replace)
    return IsPlain && areAllLive(fragments) ? merger.overwrite() : merger.replace();
  AlphaEquation::expresses(target.color) && AlphaEquation::expresses(target.alpha) ? merger.blendByAlpha()
                                                                                   : merger.blend();
}

template <uint32_t... Formats>
RL_INLINE bool mergeAsOneOf(const ColorTarget& target, const Fragments& fragments, const abi::Row* outputs) {
  bool isPlain = target.attachment.samples == 1 && !fragments.isRagged && target.writesAll;
  return (
      (target.attachment.format == Formats &&
       ((isPlain ? mergeAs<Formats, true> : mergeAs<Formats, false>)(target, fragments, outputs), true)) ||
      ...);
}

inline void mergeColor(const ColorTarget& target, const Fragments& fragments, const abi::Row* outputs) {
  enum : uint32_t { kRgba = 37, kRgbaSrgb = 43, kBgra = 44, kBgraSrgb = 50, kHalves = 97, kFloats = 109 };
  bool isLogic = target.mode == ColorTarget::Mode::Logic;
  if (!isLogic &&
      mergeAsOneOf<kBgra, kRgba, kBgraSrgb, kRgbaSrgb, kHalves, kFloats>(target, fragments, outputs))
    return;
  const Merger<false> merger(formatOf(target.attachment.format).layout, target, fragments, outputs);
  isLogic                                     ? merger.combineBits()
  : target.mode == ColorTarget::Mode::Replace ? merger.replace()
                                              : merger.blend();
}

}  // namespace rl::raster::inline RL_BUILD
