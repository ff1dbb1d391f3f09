#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Reads a built-in that the shader declares with this type. With none, the type is a block of built-ins.
Value builtinValue(Translator& t, std::optional<uint32_t> builtin, const Type& type);

// Reads every component of a ray's value, in SPIR-V's order.
Leaves rayValueLeaves(ir::RayValue value, const std::function<Scalar(unsigned component)>& read);

}  // namespace rl::spirv
