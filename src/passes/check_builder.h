// What the passes of checking mode share: their calls to the host.
#pragma once

#include "ir/host_calls.h"

namespace rl::passes {

// A builder that stands before an instruction, with that instruction's debug location.
class CheckBuilder : public llvm::IRBuilder<> {
 public:
  explicit CheckBuilder(llvm::Function& shader);

  Stage stage() const { return stage_; }
  uint32_t ordinal() const { return calls_; }  // of the next site

  llvm::CallInst* callHost(abi::Event event, llvm::ArrayRef<llvm::Value*> values = {},
                           llvm::StringRef text = "");

  // The call gets a block of its own, and the builder goes on after that. Null if the condition is `false`.
  llvm::CallInst* callHostIf(llvm::Value* condition, abi::Event event,
                             llvm::ArrayRef<llvm::Value*> values = {}, llvm::StringRef text = "");

  // The same. Gives the host's answer, or `otherwise` if it is not asked.
  llvm::Value* answerIf(llvm::Value* condition, llvm::Value* otherwise, abi::Event event,
                        llvm::ArrayRef<llvm::Value*> values, llvm::StringRef text = "");

  // Gives whether the condition was false or the host answered 1.
  llvm::Value* askHostIf(llvm::Value* condition, abi::Event event, llvm::ArrayRef<llvm::Value*> values,
                         llvm::StringRef text = "");

  // An abi::CallSite for this place.
  llvm::Constant* createSite(abi::Event event, llvm::StringRef text);

  // A variable of the shader, which starts as `value`.
  llvm::AllocaInst* addVariable(llvm::Constant* value, const llvm::Twine& name);
  llvm::Value* read(llvm::AllocaInst* variable) { return CreateLoad(variable->getAllocatedType(), variable); }

 private:
  llvm::Function& shader_;
  Stage stage_;
  uint32_t calls_ = 0;
};

// Where the entry block's variables end. All of them are moved before it.
llvm::BasicBlock::iterator startOfCode(llvm::Function& shader);

}  // namespace rl::passes
