// Gives a shader a line table.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace rl::frontend {

// Without this, LLVM ignores what the module describes.
void enableDebugInformation(llvm::Module& module);

class SourceLines {
 public:
  explicit SourceLines(llvm::Function& shader) : shader_(shader) {}

  llvm::DILocation* locate(llvm::StringRef file, uint32_t line, uint32_t column);

 private:
  void describeShader(llvm::DIFile* file, uint32_t line);

  llvm::Function& shader_;
  llvm::StringMap<llvm::DILocalScope*> fileScopes_;
};

}  // namespace rl::frontend
