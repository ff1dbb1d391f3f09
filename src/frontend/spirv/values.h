// What a SPIR-V id stands for while it is translated.
#pragma once

#include "frontend/common/scalars.h"
#include "frontend/spirv/types.h"

namespace rl::spirv {

struct Value {
  const Type* type;
  Leaves leaves;
};

enum class Space {
  Local,          // `base` is the address of a variable; indices are clamped
  Workgroup,      // no base; an offset into workgroup memory, checked at each access
  Physical,       // `base` is any address
  Buffer,         // `base` is a buffer descriptor
  PushConstants,  // no base
  ShaderRecord,   // no base
  Descriptors,    // no base; the offset is an index into the binding
};

// A pointer stays symbolic until it is used. It points at base + variableOffset + offset.
struct Pointer {
  const Type* pointee;
  Space space = Space::Local;
  Scalar base = nullptr;
  Scalar variableOffset = nullptr;  // i64 in Space::Physical, else i32; may be null
  uint64_t offset = 0;
  Layout layout;
  unsigned qualifiers = 0;
  const Type* type = nullptr;  // of the pointer itself, if it has an id
  uint32_t set = 0;
  uint32_t binding = 0;
  // For a built-in or a block of them, whose value is written to `base` afresh before each read.
  std::optional<uint32_t> builtin;
  const Type* builtinType = nullptr;
  std::vector<std::pair<Scalar, uint32_t>> indices;  // that checking mode must test, each with its limit
};

}  // namespace rl::spirv
