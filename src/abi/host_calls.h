// How generated code calls the host, on the CPU: to report a fault, to print, or to ask.
#pragma once

#include <stdint.h>

#include "abi/stage.h"

namespace rl::abi {

// The comments list each call's values. Only some calls have an answer.
enum class Event : uint32_t {
  Print,  // the arguments of the format that is the site's text
  RayLog,

  // In checking mode, every trace, call and query. The text is the payload's type, and its shadow lies
  // `distance` bytes before it.
  Trace,     // size, distance, structure, flags, the ray's eight floats. Answers a Verdict
  Call,      // size, distance
  Returned,  // from either
  Entered,   // size, and how much of it the shader touches. Answers the distance, or 0 if it must not run
  Query,     // structure, flags, the ray's eight floats. Answers a Verdict

  // Address, size, is for writing, index into Host::liveRanges. Answers whether it is in a live buffer.
  DeviceAddress,

  // The values of these three start with the descriptor's index, the size of its array, and its content: 0 if
  // it is unwritten, or kNullOnPurpose. The text names the binding.
  BadDescriptor,
  OutsideBuffer,  // is for writing, offset, size, the buffer's size
  OutsideImage,   // is for writing, level, levels; then each coordinate and its side

  // The image's descriptor, x, y, z, four floats. Answers whether the store may be made.
  StoredNan,
  OutputNan,         // abi::FragmentOutput, the float
  OutsideArray,      // index, count
  UnwrittenPayload,  // the text names the field
  QueryOrder,        // QueryPhase, and perhaps CommittedStatus; the text says what was done
  PartialBarrier,    // arrivals, the workgroup's size
  StepLimit,         // the limit
};

enum QueryPhase : uint32_t {
  kUninitialised = 1,
  kInitialised = 2,
  kAtTriangle = 4,
  kAtBox = 8,
  kFinished = 16
};

enum class Verdict : uint64_t { Skip, Miss, Proceed };

// A constant in the shader's code, which the characters of its file and then of its text follow.
struct CallSite {
  Event event;
  Stage stage;
  uint32_t identity;  // a hash that tells sites apart
  uint32_t line;      // 0 if the shader has no debug information
  uint32_t fileSize;
  uint32_t textSize;
};

// In checking mode a descriptor of all zeros was never written. One that is null on purpose has this address,
// or for an image this layer pitch.
constexpr uint64_t kNullOnPurpose = 1;

// In checking mode, these bits of a single-precision NaN tell which operation made it.
constexpr uint32_t kNanTagMask = (1 << 22) - 1;

// Each thread has its own; DispatchGlobals::host points to it.
struct Host {
  static constexpr uint32_t kLiveRanges = 64;

  struct Range {
    uint64_t start, size;
  };

  // One call for each active lane. `invocation` is null outside ray-tracing pipelines. A vertex's ID is its
  // index and its instance's. A fragment's is its pixel, and `z` is 1 for a helper. `count` values of 64 bits
  // follow; a float is its bits.
  uint64_t (*call)(Host* self, const CallSite* site, const void* invocation, uint32_t x, uint32_t y,
                   uint32_t z, uint32_t count, ...);
  uint32_t stepLimit;
  Range liveRanges[kLiveRanges];  // buffers that were met lately
};

}  // namespace rl::abi
