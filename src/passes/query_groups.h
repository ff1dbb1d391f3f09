// Finds out which ray queries each operation can name.
#pragma once

#include <llvm/IR/Instructions.h>

#include <vector>

namespace rl::passes {

// Queries whose handles meet in a select, a phi or memory, with the operations on them. Most are alone in
// their group. Operations whose handle comes from no query form a group with no allocation.
struct QueryGroup {
  llvm::SmallVector<llvm::CallInst*, 1> allocations;
  llvm::SmallVector<llvm::CallInst*> operations;

  unsigned size() const { return std::max<unsigned>(allocations.size(), 1); }
};

// Groups and their members are in the function's order.
std::vector<QueryGroup> findQueryGroups(llvm::Function& function);

}  // namespace rl::passes
