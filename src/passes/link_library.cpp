#include "passes/link_library.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "shaderlib/library.h"

using namespace llvm;

namespace rl::passes {
namespace {

bool isLibraryDeclaration(const Function& function) {
  return function.isDeclaration() && function.getName().starts_with("rl_");
}

// All that tie a function to the triple for which it was compiled are string attributes.
void dropTargetAttributes(Function& function) {
  for (Attribute attribute : function.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute()) function.removeFnAttr(attribute.getKindAsString());
}

// Reads no function body: the linker asks for those that it needs.
std::unique_ptr<Module> openLibrary(const Module& user, LinkLibraryPass::General general) {
  std::unique_ptr<Module> library = cantFail(
      getLazyBitcodeModule(MemoryBufferRef(shaderlib::bitcode(), "shader library"), user.getContext()));
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  cantFail(library->materializeMetadata());
  if (NamedMDNode* flags = library->getModuleFlagsMetadata()) flags->eraseFromParent();

  for (Function& function : *library) {
    if (function.isIntrinsic()) continue;
    dropTargetAttributes(function);
    if (general == LinkLibraryPass::General::Declare && shaderlib::isGeneralRoutine(function.getName()))
      function.deleteBody();
    else if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::NoInline))
      function.addFnAttr(Attribute::AlwaysInline);
  }
  return library;
}

bool declarationsMatch(Module& module, const Module& library) {
  for (const Function& declared : make_filter_range(module, isLibraryDeclaration)) {
    const Function* defined = library.getFunction(declared.getName());
    if (defined && defined->getFunctionType() == declared.getFunctionType()) continue;
    module.getContext().emitError("the shader library has no function " + declared.getName() +
                                  " of this type");
    return false;
  }
  return true;
}

void internalize(Module& module, const StringSet<>& linked) {
  for (GlobalValue& value : module.global_values()) {
    if (value.isDeclaration() || !linked.contains(value.getName())) continue;
    value.setLinkage(GlobalValue::InternalLinkage);
    if (auto* object = dyn_cast<GlobalObject>(&value)) object->setComdat(nullptr);
  }
}

}  // namespace

Expected<LinkLibraryPass> LinkLibraryPass::parse(StringRef parameters) {
  if (parameters.empty()) return LinkLibraryPass();
  if (parameters == "define-general") return LinkLibraryPass(General::Define);
  return createStringError("unknown parameter " + parameters);
}

PreservedAnalyses LinkLibraryPass::run(Module& module, ModuleAnalysisManager&) const {
  if (none_of(module, isLibraryDeclaration)) return PreservedAnalyses::all();
  std::unique_ptr<Module> library = openLibrary(module, general_);
  if (!declarationsMatch(module, *library)) return PreservedAnalyses::all();
  // The linker reports its own errors through the context.
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalize);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
