// The state of one translation.
//
// The shader is written afresh, and nothing of the module gets into it but numbers. So whatever the
// translation does not know is refused, and no attribute, flag or pointer of the module is trusted.
#pragma once

#include <deque>
#include <map>

#include "frontend/common/shader.h"
#include "frontend/common/source_lines.h"
#include "frontend/common/writer.h"
#include "frontend/dxil/code.h"
#include "frontend/dxil/metadata.h"
#include "frontend/dxil/types.h"
#include "frontend/dxil/undefined_values.h"

namespace rl::dxil {

// Memory that pointers can reach.
struct Variable {
  enum class Space { Private, ReadOnly, Workgroup };

  Space space;
  Scalar base;
  uint64_t size;
  uint64_t alignment;
  uint64_t start = 0;            // from `base`
  bool startsUnwritten = false;  // to checking mode
};

// What is known of a pointer's offset into its variable.
struct Bounds {
  uint64_t most = UINT32_MAX;
  uint64_t multipleOf = 1;
  uint64_t extent = 0;                                        // of what it points to; 0 if that is not known
  llvm::SmallVector<std::pair<Scalar, uint32_t>, 1> indices;  // each with the length of its array
};

// What a value of the module stands for.
//
//   numbers      their leaves
//   a pointer    its variable; the leaves are an i32 offset, and whether it is within groupshared arrays
//   a handle     its resource; the leaf is an i32 index. So is a library's resource variable, and its value
struct Meaning {
  Meaning() = default;
  Meaning(Leaves leaves) : leaves(std::move(leaves)) {}
  Meaning(Scalar leaf) : leaves{leaf} {}
  Meaning(const Declaration& resource, Scalar index) : leaves{index}, resource(&resource) {}

  bool isNumbers() const { return !variable && !resource; }

  Leaves leaves;
  const Variable* variable = nullptr;
  const Declaration* resource = nullptr;
  Bounds bounds;
};

// The meanings of the values of one function, in one call of it.
using Meanings = llvm::DenseMap<const llvm::Value*, Meaning>;

class Translator : public ShaderWriter {
 public:
  Translator(const Metadata& metadata, const EntryPoint& entry, Code code, Binder& binder,
             llvm::Function& draft);

  bool isKnown(const llvm::Value* value) const;
  Meaning meaningOf(const llvm::Value* value);
  Leaves numbers(const llvm::Value* value);
  Scalar scalar(const llvm::Value* value);

  // Flushes single-precision denormals if the shader asks for that.
  Leaves flushed(const Leaves& leaves);

  const Metadata& metadata;
  const EntryPoint& entry;
  const Stage stage;
  const Code code;
  Binder& binder;
  MemoryLayout layout;
  SourceLines lines;
  Meanings* locals = nullptr;
  std::deque<Variable> variables;
  std::vector<UndefinedInput> undefinedInputs;  // in checking mode
  uint64_t workgroupMemory = 0;
  std::optional<uint64_t> discardOffset;  // in workgroup memory, for writes out of bounds
  // Resources as handles' annotations describe them: by what was annotated, and the annotation's two words.
  std::map<std::tuple<const Declaration*, uint32_t, uint32_t>, Declaration> annotated;
  bool flushesDenormals = false;
  bool formsSquareQuads = false;
  // The size that the shader asks for, if its lanes only need numbering and not the device's subgroups.
  std::optional<uint32_t> nominalWaveSize;

 private:
  Meaning meaningOfConstant(const llvm::Constant& constant, unsigned depth);

  Meanings globals_;
};

}  // namespace rl::dxil
