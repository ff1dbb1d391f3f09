#include "frontend/spirv/debug_lines.h"

#include <llvm/IR/DIBuilder.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace rl::spirv {

bool DebugLines::translate() {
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
      return set != InstructionSet::Glsl;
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
  llvm::LLVMContext& context = t_.b.getContext();
  llvm::DILocalScope*& scope = fileScopes_[file];
  if (!scope) {
    llvm::DIFile* described = llvm::DIFile::get(context, name->second, "");
    if (!t_.function.getSubprogram()) describeShader(described, line);
    scope = llvm::DILexicalBlockFile::get(context, t_.function.getSubprogram(), described, 0);
  }
  t_.b.SetCurrentDebugLocation(llvm::DILocation::get(context, line, column, scope));
}

void DebugLines::describeShader(llvm::DIFile* file, uint32_t line) {
  constexpr const char* kVersion = "Debug Info Version";
  llvm::Module& module = *t_.function.getParent();
  if (!module.getModuleFlag(kVersion))
    module.addModuleFlag(llvm::Module::Warning, kVersion, llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder builder(module);
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C99, file, "Raylathe", true, "", 0, "",
                            llvm::DICompileUnit::LineTablesOnly);
  t_.function.setSubprogram(
      builder.createFunction(file, t_.function.getName(), "", file, line,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), line,
                             llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  builder.finalize();
}

}  // namespace rl::spirv
