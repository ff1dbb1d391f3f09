// SPIR-V from the text of a test. Both functions throw if the text is wrong.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/interface.h"

namespace rl::test {

using Spirv = std::vector<uint32_t>;

// The text has no #version, and finds the usual extensions enabled.
Spirv compileGlsl(const std::string& text, Stage stage = Stage::Compute);

Spirv assemble(const std::string& text, bool validates = true);

}  // namespace rl::test
