// Turns OpLine and DebugLine into LLVM's line tables.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include "frontend/spirv/translator.h"

namespace rl::spirv {

class DebugLines {
 public:
  explicit DebugLines(Translator& t) : t_(t) {}

  // Takes every instruction that has no meaning but for debugging.
  bool translate();

 private:
  void translateDebugInfo();
  void moveTo(Id file, uint32_t line, uint32_t column);
  void describeShader(llvm::DIFile* file, uint32_t line);

  Translator& t_;
  std::unordered_map<Id, Id> sourceFiles_;                  // the OpString of each DebugSource
  std::unordered_map<Id, llvm::DILocalScope*> fileScopes_;  // by OpString
};

}  // namespace rl::spirv
