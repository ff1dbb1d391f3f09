#include "frontend/common/source_lines.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

namespace rl::frontend {

void enableDebugInformation(llvm::Module& module) {
  constexpr const char* kVersion = "Debug Info Version";
  if (!module.getModuleFlag(kVersion))
    module.addModuleFlag(llvm::Module::Warning, kVersion, llvm::DEBUG_METADATA_VERSION);
}

llvm::DILocation* SourceLines::locate(llvm::StringRef file, uint32_t line, uint32_t column) {
  llvm::LLVMContext& context = shader_.getContext();
  llvm::DILocalScope*& scope = fileScopes_[file];
  if (!scope) {
    llvm::DIFile* described = llvm::DIFile::get(context, file, "");
    if (!shader_.getSubprogram()) describeShader(described, line);
    scope = llvm::DILexicalBlockFile::get(context, shader_.getSubprogram(), described, 0);
  }
  return llvm::DILocation::get(context, line, column, scope);
}

void SourceLines::describeShader(llvm::DIFile* file, uint32_t line) {
  enableDebugInformation(*shader_.getParent());
  llvm::DIBuilder builder(*shader_.getParent());
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C99, file, "Raylathe", true, "", 0, "",
                            llvm::DICompileUnit::LineTablesOnly);
  shader_.setSubprogram(builder.createFunction(
      file, shader_.getName(), "", file, line, builder.createSubroutineType(builder.getOrCreateTypeArray({})),
      line, llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  builder.finalize();
}

}  // namespace rl::frontend
