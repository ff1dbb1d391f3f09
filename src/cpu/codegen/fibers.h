// The host's half of a shader that is not split, which a debugger can therefore step through.
//
// An invocation's first shader runs on a stack of its own, inside its frame. A stop switches back to the
// scheduler. The shaders that a trace or a call leads to run on the same stack, above their caller, so that a
// backtrace shows the chain.
#pragma once

#include <string_view>

#include "abi/invocation.h"

namespace rl::cpu {

// The start of the first shader's frame, which the stack follows.
constexpr uint32_t kFiberSize = 16 << 10;

// `body` is a continuation of lower_continuations.h, and `...` are its arguments. Outcomes are i32.
constexpr const char* kStartFiber = "rlStartFiber";      // outcome (fiber, i32 frame size, body, ...)
constexpr const char* kCallOnFiber = "rlCallOnFiber";    // outcome (fiber, body, ...)
constexpr const char* kResumeFiber = "rlResumeFiber";    // outcome (fiber)
constexpr const char* kSuspendFiber = "rlSuspendFiber";  // void (fiber, outcome)

// Null unless the name is one of those.
void* findFiberRoutine(std::string_view name);

}  // namespace rl::cpu
