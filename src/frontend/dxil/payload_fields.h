#pragma once

#include <string>

#include "frontend/dxil/types.h"

namespace rl::dxil {

// The value of ir::kPayloadType for a payload or callable data. DXIL's types have neither names nor signs.
// Empty unless the pointer is a whole local variable with few enough fields.
std::string describePayload(MemoryLayout& layout, const llvm::Value& pointer);

// The same for one that a shader takes. Its type shows only where the shader steps into a structure of its
// size.
std::string describeIncomingPayload(MemoryLayout& layout, const llvm::Value& parameter, uint64_t size);

}  // namespace rl::dxil
