// How generated code calls the host, on the CPU: to report a fault, to print, or to ask.
#pragma once

#include <stddef.h>

#include "abi/invocation.h"
#include "abi/stage.h"

namespace rl::abi {

// The comments list each call's values. Only some calls have an answer.
enum class Event : uint32_t {
  Print,  // the arguments of the format that is the site's text
  RayLog,

  // Structure, index into Host::soundStructures, flags, the ray's eight floats. Each answers a Verdict.
  Trace,
  Query,
  Call,  // only the site of a Link
  // The payload's size, and how much of it the shader touches. The text is its type. Answers
  // whether the shader may run.
  Entered,

  // Address, size, is for writing, index into Host::liveRanges. Answers whether it is in a live buffer.
  DeviceAddress,

  // The values of these three start with the descriptor's index, the size of its array, and its content: 0 if
  // it is unwritten, or kNullOnPurpose. The text names the binding.
  BadDescriptor,
  OutsideBuffer,  // is for writing, offset, size, the buffer's size
  OutsideImage,   // is for writing, is harmless, level, levels; then each coordinate and its side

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

// A ray may have at most one flag of each set.
constexpr uint32_t kExclusiveFlags[] = {kRayOpaque | kRayNoOpaque | kRayCullOpaque | kRayCullNoOpaque,
                                        kRaySkipTriangles | kRayCullBackFacing | kRayCullFrontFacing,
                                        kRaySkipTriangles | kRaySkipProcedural};

// In checking mode, a trace or a call that has not returned. It lies in its caller's frame.
struct Link {
  uint32_t signature;       // of the payload's type
  uint32_t shadowDistance;  // from the payload's shadow to the payload
  const CallSite* site;     // whose text is that type
  const Link* outer;
  uint32_t payloadSize;
  float origin[3], direction[3];  // of a trace
};

// Where an Invocation points to the innermost Link; ray-tracing stages have no workgroup. It means nothing
// while the ray generation shader runs.
constexpr size_t kInnermostLink = offsetof(Invocation, workgroupMemory);

// In checking mode a descriptor of all zeros was never written. One that is null on purpose has this address,
// or for an image this layer pitch.
constexpr uint64_t kNullOnPurpose = 1;

// In checking mode, these bits of a single-precision NaN tell which operation made it.
constexpr uint32_t kNanTagMask = (1 << 22) - 1;

// Each thread has its own; DispatchGlobals::host points to it.
struct Host {
  static constexpr uint32_t kLiveRanges = 64, kSoundStructures = 8;

  struct Range {
    uint64_t start, size;
  };

  // One call for each active lane. `invocation` is null outside ray-tracing pipelines. A vertex's ID is its
  // index and its instance's. A fragment's is its pixel, and `z` is 1 for a helper. `count` values of 64 bits
  // follow; a float is its bits.
  uint64_t (*call)(Host* self, const CallSite* site, const void* invocation, uint32_t x, uint32_t y,
                   uint32_t z, uint32_t count, ...);
  uint32_t stepLimit;
  // What the host has approved lately, so that generated code need not ask again.
  Range liveRanges[kLiveRanges];
  uint64_t soundStructures[kSoundStructures];
};

}  // namespace rl::abi
