#include "frontend/spirv/debug_lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "frontend/spirv/debug_variables.h"
#include "ir/inspection.h"

namespace rl::spirv {

DebugLines::DebugLines(Translator& t) : t_(t), lines_(t.function) {
  if (ir::servesDebugger(*t.function.getParent())) variables_ = std::make_unique<DebugVariables>(t);
}

DebugLines::~DebugLines() = default;

void DebugLines::enter(Id function) {
  if (variables_) variables_->enter(function);
}

void DebugLines::leave() {
  if (variables_) variables_->leave();
}

bool DebugLines::translate() {
  if (variables_) variables_->notice();
  switch (t_.opcode()) {
    case Op::OpLine:
      moveTo(t_.word(1), t_.word(2), t_.word(3));
      return true;
    case Op::OpNoLine:
      t_.b.SetCurrentDebugLocation({});
      return true;
    case Op::OpExtInst: {
      InstructionSet set = lookUp(t_.binary.instructionSets, t_.word(3), "an instruction set");
      if (set == InstructionSet::DebugInfo) translateDebugInfo();
      // Outside a function there is nothing to print.
      return set != InstructionSet::Glsl && (set != InstructionSet::DebugPrintf || t_.isInPrologue());
    }
    default:
      return false;
  }
}

void DebugLines::translateDebugInfo() {
  switch (t_.word(4)) {
    case NonSemanticShaderDebugInfo100DebugSource:
      sourceFiles_[t_.word(2)] = t_.word(5);
      break;
    case NonSemanticShaderDebugInfo100DebugLine:
      moveTo(sourceFiles_[t_.word(5)], t_.constant(6), t_.constant(8));
      break;
    case NonSemanticShaderDebugInfo100DebugNoLine:
      t_.b.SetCurrentDebugLocation({});
      break;
    default:
      break;
  }
}

void DebugLines::moveTo(Id file, uint32_t line, uint32_t column) {
  auto name = t_.binary.strings.find(file);
  if (name == t_.binary.strings.end()) return;
  if (llvm::DILocation* location = variables_ ? variables_->locate(name->second, line, column)
                                              : lines_.locate(name->second, line, column))
    t_.b.SetCurrentDebugLocation(location);
}

}  // namespace rl::spirv
