// Traces many rays at once, so that their cache misses overlap and no branch depends on one ray.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rl::cpu {

enum class InstructionSet { Baseline, Avx2, Avx512 };

// How a slot leaves a call.
enum TraversalResult : uint32_t {
  kMissed,
  kHit,
  kTriangleCandidate,
  kProceduralCandidate,
  kHitWithoutShader,  // a hit of a ray with abi::kRaySkipClosestHit
  kPaused,            // to be passed again as it is
  kTraversalResults
};

// The ends of a list of slots for each result, to which a call adds. It may write this far past an end.
using ResultLists = uint32_t* [kTraversalResults];
constexpr size_t kListSlack = 8;

// Advances each slot `base + slots[i]` to its next candidate or to its end, as abi/query.h describes. The
// last few of many may be paused instead, as they would travel alone. No slot may be named twice. A slot's
// result depends neither on the others nor on the instruction set. The thread must be in the default
// floating-point mode. A slot may be moved between calls.
using Traverser = void (*)(std::byte* base, const uint32_t* slots, size_t count, ResultLists& results);

// Whether this processor can run it.
bool isAvailable(InstructionSet set);

// `set` must be available.
Traverser traverserFor(InstructionSet set);

}  // namespace rl::cpu
