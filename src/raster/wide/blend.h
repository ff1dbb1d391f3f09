// Blending and logical operations.
#pragma once

#include "raster/wide/vectors.h"

namespace rl::raster::inline RL_BUILD {

using enum draw::BlendFactor;

struct Color {
  Real channel[4];
};

RL_INLINE Color colorFrom(auto channelAt) { return {channelAt(0), channelAt(1), channelAt(2), channelAt(3)}; }

// To the range of a fixed-point format.
RL_INLINE Color limited(abi::Encoding encoding, const Color& color) {
  if (encoding == abi::Encoding::Float) return color;
  float low = encoding == abi::Encoding::Snorm ? -1 : 0;
  return colorFrom([&](uint32_t i) { return clampTo(color.channel[i], low, 1.0f); });
}

// A sum whose factors are linear in the source's alpha. The usual equations are such, and it needs no branch.
struct AlphaEquation {
  struct Factor {
    float constant, perAlpha;
  };

  RL_INLINE static bool expresses(const draw::BlendEquation& equation) {
    auto isLinear = [](draw::BlendFactor factor) {
      return factor <= One || factor == SourceAlpha || factor == OneMinusSourceAlpha;
    };
    return equation.op == draw::BlendOp::Add && isLinear(equation.source) && isLinear(equation.target);
  }

  RL_INLINE explicit AlphaEquation(const draw::BlendEquation& equation)
      : source(linear(equation.source)), target(linear(equation.target)) {}

  RL_INLINE static Factor linear(draw::BlendFactor factor) {
    return factor == OneMinusSourceAlpha ? Factor{1, -1}
                                         : Factor{float(factor == One), float(factor == SourceAlpha)};
  }

  Factor source, target;
};

class Blender {
 public:
  // `second` is the first of the rows of the second source, at this batch.
  RL_INLINE Blender(abi::Encoding encoding, const Color& source, const Color& target, const uint32_t* second,
                    const float* constants)
      : encoding_(encoding),
        source_(limited(encoding, source)),
        target_(target),
        second_(second),
        constants_(constants) {}

  RL_INLINE Color apply(const draw::BlendEquation& equation) const {
    const Real *source = source_.channel, *target = target_.channel;
    if (equation.op == draw::BlendOp::Min)
      return colorFrom([&](uint32_t i) { return atMost(source[i], target[i]); });
    if (equation.op == draw::BlendOp::Max)
      return colorFrom([&](uint32_t i) { return atLeast(source[i], target[i]); });
    Color sourceWeight = weight(equation.source), targetWeight = weight(equation.target);
    float sourceSign = equation.op == draw::BlendOp::ReverseSubtract ? -1 : 1;
    float targetSign = equation.op == draw::BlendOp::Subtract ? -1 : 1;
    return colorFrom([&](uint32_t i) {
      return fused(source[i] * sourceSign, sourceWeight.channel[i],
                   target[i] * targetSign * targetWeight.channel[i]);
    });
  }

  RL_INLINE Color apply(const AlphaEquation& equation) const {
    // An alpha that is not finite must not spoil a factor that ignores it.
    auto weightOf = [&](AlphaEquation::Factor factor) {
      Real alpha = encoding_ == abi::Encoding::Float && factor.perAlpha == 0 ? 0 : source_.channel[3];
      return fused(alpha, Real(factor.perAlpha), Real(factor.constant));
    };
    Real sourceWeight = weightOf(equation.source), targetWeight = weightOf(equation.target);
    return colorFrom([&](uint32_t i) {
      return fused(source_.channel[i], sourceWeight, target_.channel[i] * targetWeight);
    });
  }

 private:
  RL_INLINE Color weight(draw::BlendFactor factor) const {
    switch (factor) {
      case Zero:
        return spread(0);
      case One:
        return spread(1);
      case SourceColor:
        return source_;
      case OneMinusSourceColor:
        return inverted(source_);
      case TargetColor:
        return target_;
      case OneMinusTargetColor:
        return inverted(target_);
      case SourceAlpha:
        return alphaOf(source_);
      case OneMinusSourceAlpha:
        return inverted(alphaOf(source_));
      case TargetAlpha:
        return alphaOf(target_);
      case OneMinusTargetAlpha:
        return inverted(alphaOf(target_));
      case ConstantColor:
        return constant();
      case OneMinusConstantColor:
        return inverted(constant());
      case ConstantAlpha:
        return alphaOf(constant());
      case OneMinusConstantAlpha:
        return inverted(alphaOf(constant()));
      case SecondColor:
        return second();
      case OneMinusSecondColor:
        return inverted(second());
      case SecondAlpha:
        return alphaOf(second());
      case OneMinusSecondAlpha:
        return inverted(alphaOf(second()));
      default: {
        Real saturated = atMost(source_.channel[3], 1 - target_.channel[3]);
        return {saturated, saturated, saturated, 1};
      }
    }
  }

  RL_INLINE static Color spread(Real value) { return {value, value, value, value}; }
  RL_INLINE static Color alphaOf(const Color& color) { return spread(color.channel[3]); }

  // Up to 2 for a signed format. The conformance suite limits only what the factors are made of.
  RL_INLINE static Color inverted(const Color& color) {
    return colorFrom([&](uint32_t i) { return 1 - color.channel[i]; });
  }

  RL_INLINE Color constant() const {
    return limited(encoding_, colorFrom([&](uint32_t i) { return Real(constants_[i]); }));
  }

  RL_INLINE Color second() const {
    constexpr size_t kRowWords = sizeof(abi::Row) / sizeof(uint32_t);
    return limited(encoding_, colorFrom([&](uint32_t i) { return load<Real>(second_ + i * kRowWords); }));
  }

  abi::Encoding encoding_;
  Color source_, target_;
  const uint32_t* second_;
  const float* constants_;
};

// An operation's value is its truth table.
RL_INLINE Word applyLogicOp(draw::LogicOp op, Word source, Word target) {
  auto has = [&](draw::LogicOp term) { return uint32_t(op) & uint32_t(term) ? ~0u : 0; };
  using enum draw::LogicOp;
  return (source & target & has(And)) | (source & ~target & has(AndReverse)) |
         (~source & target & has(AndInverted)) | (~source & ~target & has(Nor));
}

}  // namespace rl::raster::inline RL_BUILD
