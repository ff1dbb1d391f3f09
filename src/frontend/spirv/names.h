// SPIR-V's enumerations and their names, for messages. generate_names.py writes the definitions.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp11>

#include <string>

namespace rl::spirv {

using spv::Op;

std::string nameOf(Op value);
std::string nameOf(GLSLstd450 value);
std::string nameOf(spv::BuiltIn value);
std::string nameOf(spv::Capability value);
std::string nameOf(spv::Dim value);
std::string nameOf(spv::ExecutionMode value);
std::string nameOf(spv::ExecutionModel value);
std::string nameOf(spv::StorageClass value);

}  // namespace rl::spirv
