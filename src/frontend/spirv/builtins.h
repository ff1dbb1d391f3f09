#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Reads a built-in that the shader declares with this type. With none, the type is a block of built-ins.
Value builtinValue(Translator& t, std::optional<uint32_t> builtin, const Type& type);

// Reads every component of a ray's value, in SPIR-V's order, with `read(component, type)`.
Leaves rayValueLeaves(Translator& t, ir::RayValue value,
                      const std::function<Scalar(Scalar, llvm::Type*)>& read);

}  // namespace rl::spirv
