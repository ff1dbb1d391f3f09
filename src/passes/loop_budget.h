// Each question to LLVM's scalar evolution about a loop, and each change to one, may walk the whole function.
// So a pass pays that much for each loop, and leaves the loops that it cannot afford as they were written.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Function.h>

namespace rl::passes {

class LoopBudget {
 public:
  // False once the budget is spent.
  bool payFor(const llvm::Loop& loop) {
    if (blocks_ <= 0) return false;
    blocks_ -= std::ssize(*loop.getHeader()->getParent());
    return true;
  }

 private:
  ptrdiff_t blocks_ = 1 << 20;  // 500 loops among 2,000 blocks
};

}  // namespace rl::passes
