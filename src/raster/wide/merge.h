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

class Merger {
 public:
  RL_INLINE Merger(const abi::TexelLayout& layout, const ColorTarget& target, const Fragments& fragments,
                   const abi::Row* outputs)
      : layout_(layout), target_(target), fragments_(fragments), outputs_(outputs) {}

  // For fragments that replace all of their pixels, which have one sample.
  RL_INLINE void overwrite() const {
    for (uint32_t i = 0; i < fragments_.count; ++i)
      BatchTexels(target_.attachment, layout_.size, fragments_.batches[i], 0, kAllLanes, false)
          .write(encode(layout_, sourceOf(i)));
  }

  RL_INLINE void replace() const {
    for (uint32_t i = 0; i < fragments_.count; ++i) {
      Words source = encode(layout_, sourceOf(i));
      update(i, [&](const Words&) { return source; });
    }
  }

  RL_INLINE void combineBits() const {
    for (uint32_t i = 0; i < fragments_.count; ++i) {
      Words source = encode(layout_, sourceOf(i));
      update(i, [&](Words words) {
        RL_UNROLL for (uint32_t word = 0; word < 4; ++word) words.word[word] =
            applyLogicOp(target_.logicOp, source.word[word], words.word[word]);
        return words;
      });
    }
  }

  RL_INLINE void blend(draw::BlendEquation colorEquation) const {
    auto colorOf = [](const Texel& texel) {
      return colorFrom([&](uint32_t c) { return floatOf(texel.channel[c]); });
    };
    for (uint32_t i = 0; i < fragments_.count; ++i)
      update(i, [&](const Words& stored) {
        Blender blender(layout_.encoding, colorOf(sourceOf(i)), colorOf(decode(layout_, stored)),
                        outputs_[abi::kSecondColourOutput].words + kLanes * i, target_.constants);
        Color color = blender.apply(colorEquation), alpha = blender.apply(target_.alpha);
        return encode(layout_, {bitsOf(color.channel[0]), bitsOf(color.channel[1]), bitsOf(color.channel[2]),
                                bitsOf(alpha.channel[3])});
      });
  }

 private:
  RL_INLINE Texel sourceOf(uint32_t batch) const {
    Texel texel;
    RL_UNROLL for (uint32_t i = 0; i < 4; ++i) texel.channel[i] =
        load<Word>(outputs_[target_.firstRow + i].words + kLanes * batch);
    return texel;
  }

  // `change` gives the new texels for the stored ones.
  RL_INLINE void update(uint32_t batch, auto change) const {
    forEachSample(fragments_.live[batch], [&](uint32_t sample, uint32_t lanes) {
      BatchTexels texels(target_.attachment, layout_.size, fragments_.batches[batch], sample, lanes,
                         fragments_.isRagged);
      Words words = texels.read(), changed;
      [[clang::always_inline]] changed = change(words);
      RL_UNROLL for (uint32_t i = 0; i < 4; ++i) words.word[i] ^=
          (words.word[i] ^ changed.word[i]) & Word(maskOf(lanes)) & target_.writtenBits[i];
      texels.write(words);
    });
  }

  const abi::TexelLayout& layout_;
  // Copies, which no store to an attachment can change.
  const ColorTarget target_;
  const Fragments fragments_;
  const abi::Row* outputs_;
};

RL_INLINE bool areAllWhole(const Fragments& fragments) {
  uint32_t differences = 0;
  for (uint32_t i = 0; i < fragments.count; ++i) differences |= fragments.live[i] ^ kAllLanes;
  return differences == 0;
}

inline void mergeColor(const ColorTarget& target, const Fragments& fragments, const abi::Row* outputs) {
  using enum draw::BlendFactor;
  constexpr draw::BlendEquation kOver{SourceAlpha, OneMinusSourceAlpha, draw::BlendOp::Add};
  const abi::ImageKind kind{uint8_t(FormatIndex::placeOf(target.attachment.format))};
  if (target.mode == ColorTarget::Mode::Logic)
    return Merger(formatOf(kind).layout, target, fragments, outputs).combineBits();
  withLayout(kind, [&](const abi::TexelLayout& layout, bool isConstant) {
    Merger merger(layout, target, fragments, outputs);
    if (target.mode == ColorTarget::Mode::Replace)
      return isConstant && target.writesAll && areAllWhole(fragments) ? merger.overwrite() : merger.replace();
    bool isOver = target.color.source == kOver.source && target.color.target == kOver.target &&
                  target.color.op == kOver.op;
    isConstant&& layout.size == 4 && isOver ? merger.blend(kOver) : merger.blend(target.color);
  });
}

}  // namespace rl::raster::inline RL_BUILD
