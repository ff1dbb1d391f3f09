// What a front end needs to write a shader afresh: a builder, a prologue, and a budget of work.
#pragma once

#include "frontend/common/scalars.h"

namespace rl::frontend {

class ShaderWriter {
 public:
  // `draft` is from createDraft. The builder starts in the prologue.
  explicit ShaderWriter(llvm::Function& draft);

  // Refuses the shader once it has cost too much. Each instruction that is built counts by itself.
  void spend(uint64_t work);

  bool wantsChecks() const;
  // Whether checking mode or the ray log will read ir::kPayloadType.
  bool wantsPayloadTypes() const;

  Scalar i32(auto number) { return b.getInt32(uint32_t(number)); }
  llvm::BasicBlock* newBlock(const llvm::Twine& name = "");
  // Memory of one invocation, which the prologue clears.
  Scalar allocateZeroed(uint64_t size, uint64_t alignment, const llvm::Twine& name = "");

  bool isInPrologue() const { return b.GetInsertBlock() == &function.getEntryBlock(); }
  // Runs `action` at the end of the code that precedes the entry point's.
  auto inPrologue(auto action) {
    llvm::IRBuilderBase::InsertPointGuard guard(b);
    b.SetInsertPoint(&function.getEntryBlock());
    b.SetCurrentDebugLocation({});
    return action();
  }

  llvm::Function& function;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> b;

 private:
  uint64_t work_ = 0;
};

}  // namespace rl::frontend
