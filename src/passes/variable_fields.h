// A variable as a set of numbers at constant offsets.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

#include <map>

namespace rl::passes {

struct VariableFields {
  struct Field {
    uint64_t size = 0;
    llvm::SmallVector<llvm::Instruction*> accesses;
  };
  struct Clearing {
    llvm::MemSetInst* call;
    uint64_t begin, end;
  };

  std::map<uint64_t, Field> fields;  // by offset
  llvm::SmallVector<Clearing> clearings;
  llvm::SmallVector<llvm::CallInst*> stops;  // that pass it as their payload
};

// Empty if an index into the variable is not constant, or if two accesses overlap in part.
std::optional<VariableFields> fieldsOf(llvm::AllocaInst& variable);

// Moves the accesses to one field to a new variable, which each clearing of the field clears too.
llvm::AllocaInst* extractField(llvm::AllocaInst& variable, const VariableFields& fields, uint64_t offset);

// The uses of an address, and of those at constant offsets from it, each with that offset.
llvm::SmallVector<std::pair<llvm::Use*, uint64_t>> usesAtConstantOffsets(llvm::Value& start);

}  // namespace rl::passes
