// Reads a serialised root signature. LLVM's reader checks too few of its offsets.
#pragma once

#include "raylathe/root_signature.h"
#include "support/result.h"

namespace rl::dxil {

// What only a stage of drawing can see is left out: such a parameter becomes an empty table.
Result<raylathe::RootSignature> parseRootSignature(std::string_view part);

}  // namespace rl::dxil
