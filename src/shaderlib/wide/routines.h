// The library's image code for eight lanes at once. It is compiled ahead of time, for each instruction set.
#pragma once

#include <cstdint>

#include "abi/image.h"

namespace rl::shaderlib {

constexpr uint32_t kWideLanes = 8;
constexpr uint32_t kWideAlignment = 32;

// The twin of a general routine. `operands` holds all the lanes of its first operand, then those of its
// second, and so on, and `result` gets four words in the same way. Both are aligned to kWideAlignment.
// `lanes` has a bit for each lane that takes part; the others' operands may be anything.
using WideRoutine = void (*)(const void* operands, void* result, uint32_t lanes);

// The target's texel `begin + i` shows the source at `start + i * step`, in texels.
struct BlitAxis {
  uint32_t begin, count;
  double start, step;
};

// Each image has one level and one layer.
struct Blit {
  abi::ImageDescriptor source, target;
  BlitAxis axes[3];
  bool isLinear;
};

// One row of a multisampled image. The least and the greatest are of one channel's bits, as signed integers.
struct Resolve {
  enum Mode : uint32_t { kAverage, kMin, kMax };

  abi::ImageKind kind;
  Mode mode;
  const uint8_t* source;
  uint64_t samplePitch;
  uint8_t* target;
  uint32_t count;
};

struct WideRoutines {
  WideRoutine fetch, write, sample, sampleGradient, gather;
  // Fills some rows of one slice, both counted from the blit's first.
  void (*blitRows)(const Blit& blit, uint32_t firstRow, uint32_t rows, uint32_t slice);
  void (*resolveRow)(const Resolve& row);
};

// The builds of routines.cpp. Only x86-64 has the second.
inline namespace baseline {
extern const WideRoutines kRoutines;
}
inline namespace avx2 {
extern const WideRoutines kRoutines;
}

// The best for this processor.
const WideRoutines& wideRoutines();

}  // namespace rl::shaderlib
