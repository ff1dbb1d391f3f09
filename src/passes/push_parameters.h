// The parameters that push analysis adds to one shader. They can be used before the function has them.
#pragma once

#include <llvm/IR/ValueHandle.h>

#include "passes/push_info.h"

namespace rl::passes {

class PushedParameters {
 public:
  PushedParameters(llvm::Function& shader, PushInfo& info) : shader_(shader), info_(info) {}

  // `source` is one of the attributes of ir/pushed.h. Returns the parameter's position.
  unsigned add(llvm::Type* type, const char* source, uint32_t number, bool isUniform);

  void renumber(unsigned position, uint32_t number) { added_[position - shader_.arg_size()].number = number; }

  llvm::Value* at(unsigned position) const { return added_[position - shader_.arg_size()].value.get(); }

  // Gives the uses of `pull` to `value`. It is erased at the end, with whatever only it needed.
  void replace(llvm::Instruction& pull, llvm::Value* value);

  // The same, with a scalar or a vector that is made of `createElement(builder, index)`.
  void replace(llvm::Instruction& pull,
               llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, unsigned)> createElement);

  // Rebuilds the shader with the new parameters, if there are any.
  void finish();

 private:
  struct Added {
    std::unique_ptr<llvm::Argument> value;
    const char* source;
    uint32_t number;
  };

  llvm::Function& shader_;
  PushInfo& info_;
  std::vector<Added> added_;
  llvm::SmallVector<llvm::WeakTrackingVH> pulls_;
};

}  // namespace rl::passes
