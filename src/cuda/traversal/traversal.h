// The traversal of one ray by one GPU thread, as nvptx64 bitcode to link into shaders and inline.
//
// Each entry point obeys the slot's control first, by the protocol of abi::QueryRecord. Pointers are generic,
// and all are always_inline. Make the Slot and the Stack separate allocas: the slot then becomes registers,
// and fields that no shader reads (such as objectRay) cost nothing. Any set of a warp's lanes may call.
#pragma once

#include <stdint.h>

#include "cuda/traversal/slot.h"

extern "C" {

// Runs to the next candidate or to the end.
void rl_traverse(rl::cuda::Slot* slot, rl::cuda::Stack* stack);

// Runs to the end, and calls rl_on_candidate from inside its loop, so other lanes do not wait for long.
void rl_traverse_with_candidates(rl::cuda::Slot* slot, rl::cuda::Stack* stack, void* context);

// The caller defines this, and it has one call site. It finds the record as rl_traverse leaves it at a
// candidate, and leaves it as a shader would before resuming. kControlDone ends the traversal.
void rl_on_candidate(rl::cuda::Slot* slot, void* context);
}
