// Traces many rays at once, so that their cache misses overlap and no branch depends on one ray.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rl::cpu {

enum class InstructionSet { Baseline, Avx2, Avx512 };

// Advances each slot `base + slots[i]` to its next candidate or to its end, as abi/query.h describes. No slot
// may be named twice or be kControlDone. A slot's result depends neither on the others nor on the instruction
// set. The thread must be in the default floating-point mode. A slot may be moved between calls.
using Traverser = void (*)(std::byte* base, const uint32_t* slots, size_t count);

// Whether this processor can run it.
bool isAvailable(InstructionSet set);

// `set` must be available.
Traverser traverserFor(InstructionSet set);

}  // namespace rl::cpu
