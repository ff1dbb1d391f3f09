// SPIR-V types, and their layouts in memory.
//
// A value is a flat list of LLVM scalars, its leaves. One with more than kMaxLeaves scalars has a single leaf
// instead: the address of a copy in the natural layout, which nothing changes.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Value.h>

#include "frontend/spirv/binary.h"

namespace rl::spirv {

class Translator;

constexpr uint64_t kMaxLeaves = 64;
// SPIR-V lets structures nest 255 deep. This leaves room for an array at each level, and a matrix in the
// last.
constexpr unsigned kMaxTypeDepth = 512;
// Sizes and counts saturate here. Such a type can describe a buffer, but no variable or value.
constexpr uint64_t kUnbounded = 1u << 31;

enum class Kind {
  Void,  // or a function's type
  Bool,
  Int,
  Float,
  Vector,
  Matrix,
  Array,
  Struct,
  Pointer,
  Image,
  Sampler,
  SampledImage,
  AccelerationStructure,
  RayQuery,
};

enum Qualifier : unsigned { kReadOnly = 1, kVolatile = 2, kAliased = 4, kRestrict = 8 };

unsigned qualifiersOf(const Binary& binary, Id id, uint32_t member = Binary::kWhole);

// The natural layout packs scalars at their own alignment. The explicit one follows decorations.
struct Layout {
  bool isExplicit = false;
  bool isRowMajor = false;
  uint32_t matrixStride = 0;
};

struct Type;

// A member or element, within its parent.
struct Part {
  const Type* type;
  uint64_t offset;
  uint64_t firstLeaf;
  Layout layout;
  unsigned qualifiers = 0;
};

struct ImageTraits {
  spv::Dim dim;
  bool isArrayed;
  bool isStorage;
  spv::ImageFormat format;
  bool isMultisampled;
};

struct Type {
  Id id = 0;
  Kind kind = Kind::Void;
  llvm::SmallVector<llvm::Type*, 4> leaves;
  uint64_t scalarCount = 0;
  uint64_t size = 0;  // in the natural layout
  uint64_t alignment = 1;
  unsigned depth = 0;
  bool hasQuery = false;

  bool isSigned = false;
  const Type* element = nullptr;  // also an image's sampled type, and a sampled image's image
  uint32_t count = 0;             // of elements or members; 0 for a runtime array
  uint32_t arrayStride = 0;
  struct Member {
    Part natural;
    Part decorated;
  };
  std::vector<Member> members;
  uint64_t decoratedSize = 0;  // of a struct
  spv::StorageClass storage{};
  Id pointee = 0;
  ImageTraits image{};

  bool isComposite() const { return kind >= Kind::Vector && kind <= Kind::Struct; }
  bool isLarge() const { return scalarCount > kMaxLeaves; }
  // Whether a value of one type will do for the other. Signedness and decorations do not count.
  bool matches(const Type& other) const;
  bool hasLeaves(llvm::ArrayRef<llvm::Value*> values) const;

  // An index past the end of an array is the caller's concern.
  Part part(uint64_t index, Layout layout = {}) const;
  uint64_t stride(Layout layout) const;
  // From the first byte to just past the last.
  uint64_t extent(Layout layout) const;
  const Type& withoutArrays() const { return kind == Kind::Array ? element->withoutArrays() : *this; }
};

bool translateType(Translator& t);

}  // namespace rl::spirv
