// Turns OpLine and DebugLine into LLVM's line tables.
#pragma once

#include "frontend/common/source_lines.h"
#include "frontend/spirv/translator.h"

namespace rl::spirv {

class DebugLines {
 public:
  explicit DebugLines(Translator& t) : t_(t), lines_(t.function) {}

  // Takes every instruction that has no meaning but for debugging.
  bool translate();

 private:
  void translateDebugInfo();
  void moveTo(Id file, uint32_t line, uint32_t column);

  Translator& t_;
  std::unordered_map<Id, Id> sourceFiles_;  // the OpString of each DebugSource
  SourceLines lines_;
};

}  // namespace rl::spirv
