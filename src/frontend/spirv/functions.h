// Functions and control flow.
//
// Every call is translated in place. All would be inlined later anyway, and this way a pointer that is passed
// to a function keeps its layout, its qualifiers and its binding.
#pragma once

#include "frontend/spirv/debug_lines.h"

namespace rl::spirv {

// Leaves the builder where the function has returned.
void translateEntryPoint(Translator& t, DebugLines& lines, Id function);

}  // namespace rl::spirv
