// Gives bodies to the functions of the shader library that a module declares.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

// What it links is internal, is free of any target, and is `alwaysinline` unless it is `noinline`.
class LinkLibraryPass : public llvm::PassInfoMixin<LinkLibraryPass> {
 public:
  // The CPU calls the native copies of the general routines, so by default they stay declarations.
  enum class General { Declare, Define };

  explicit LinkLibraryPass(General general = General::Declare) : general_(general) {}

  // Takes nothing, or `define-general`.
  static llvm::Expected<LinkLibraryPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;

 private:
  General general_;
};

}  // namespace rl::passes
