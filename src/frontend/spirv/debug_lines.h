// Turns OpLine and DebugLine into LLVM's line tables.
#pragma once

#include "frontend/common/source_lines.h"
#include "frontend/spirv/translator.h"

namespace rl::spirv {

class DebugVariables;

class DebugLines {
 public:
  explicit DebugLines(Translator& t);
  ~DebugLines();

  // These two go round each translation of a function's body.
  void enter(Id function);
  void leave();

  // Takes every instruction that has no meaning but for debugging.
  bool translate();

 private:
  void translateDebugInfo();
  void moveTo(Id file, uint32_t line, uint32_t column);

  Translator& t_;
  std::unordered_map<Id, Id> sourceFiles_;  // the OpString of each DebugSource
  SourceLines lines_;
  std::unique_ptr<DebugVariables> variables_;  // takes the place of `lines_` for a debugger
};

}  // namespace rl::spirv
