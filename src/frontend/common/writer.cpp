#include "frontend/common/writer.h"

#include "frontend/common/failure.h"
#include "frontend/common/memory.h"
#include "ir/checks.h"
#include "ir/inspection.h"

namespace rl::frontend {

ShaderWriter::ShaderWriter(llvm::Function& draft)
    : function(draft),
      b(draft.getContext(), llvm::ConstantFolder(),
        llvm::IRBuilderCallbackInserter([this](llvm::Instruction*) { ++work_; })) {
  b.SetInsertPoint(newBlock("prologue"));
}

void ShaderWriter::spend(uint64_t work) {
  constexpr uint64_t kMaxWork = 2'000'000;
  work_ += work;
  require(work_ <= kMaxWork, "with its calls inlined, the shader has more than ", kMaxWork, " operations");
}

bool ShaderWriter::wantsChecks() const { return ir::wantsChecks(*function.getParent()); }

bool ShaderWriter::wantsPayloadTypes() const {
  return wantsChecks() || ir::wantsRayLog(*function.getParent());
}

llvm::BasicBlock* ShaderWriter::newBlock(const llvm::Twine& name) {
  return llvm::BasicBlock::Create(b.getContext(), name, &function);
}

Scalar ShaderWriter::allocateZeroed(uint64_t size, uint64_t alignment, const llvm::Twine& name) {
  Scalar memory = allocate(b, size, alignment, name);
  inPrologue([&] { b.CreateMemSet(memory, b.getInt8(0), size, llvm::Align(alignment)); });
  return memory;
}

}  // namespace rl::frontend
