// Runs passes on one module, and turns what they report into errors.
#pragma once

#include <llvm/IR/PassManager.h>

#include <memory>

#include "support/result.h"

namespace llvm {
class PassBuilder;
}

namespace rl::passes {

class PassRunner {
 public:
  // With `checksEachPass`, the verifier and the lint follow every pass. If the module serves a debugger,
  // optimisations are skipped.
  PassRunner(llvm::Module& module, bool checksEachPass);
  PassRunner(const PassRunner&) = delete;
  ~PassRunner();

  llvm::Module& module() const { return module_; }

  // It knows LLVM's passes and those of registry.def.
  llvm::PassBuilder& builder();

  // Takes the syntax of `opt -passes`.
  Status run(llvm::StringRef pipeline);

  template <class Pass>
  Status runOnModule(Pass pass) {
    llvm::ModulePassManager manager;
    manager.addPass(std::move(pass));
    return run(manager);
  }

  template <class Pass>
  Status runOnFunctions(Pass pass) {
    return runOnModule(llvm::createModuleToFunctionPassAdaptor(std::move(pass)));
  }

 private:
  struct State;

  Status run(llvm::ModulePassManager& manager);

  llvm::Module& module_;
  std::unique_ptr<State> state_;
};

}  // namespace rl::passes
