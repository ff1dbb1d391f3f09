#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Reads a built-in that the shader declares with this type.
Value builtinValue(Translator& t, spv::BuiltIn builtin, const Type& type);

// Reads every component of a ray's value, in SPIR-V's order, with `read(component, type)`.
Leaves rayValueLeaves(Translator& t, ir::RayValue value,
                      const std::function<Scalar(Scalar, llvm::Type*)>& read);

}  // namespace rl::spirv
