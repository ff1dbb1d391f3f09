#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include "raylathe/data_type.h"

namespace rl::opencl {

// Without typedefs and qualifiers. An enumeration is its integer.
const llvm::DIType* bareTypeOf(const llvm::DIType* type);

// Sizes are as sizeof gives them, so 16 for float3. A pointer is an unsigned integer. Void and undefined
// structures are opaque and have no size. Unions, and the parts of a very large nest of structures, are
// opaque too.
raylathe::DataType dataTypeOf(const llvm::DIType* type);

}  // namespace rl::opencl
