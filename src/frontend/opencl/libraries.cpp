#include "frontend/opencl/libraries.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include "frontend/opencl/calls.h"
#include "frontend/opencl/work_items.h"

using namespace llvm;

namespace rl::opencl {
namespace {

// Reads no function body: the linker asks for those that it needs.
std::unique_ptr<Module> open(std::string_view bitcode, const Module& user) {
  std::unique_ptr<Module> library =
      cantFail(getLazyBitcodeModule(MemoryBufferRef(bitcode, "OpenCL library"), user.getContext()));
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  cantFail(library->materializeMetadata());
  for (NamedMDNode& node : make_early_inc_range(library->named_metadata()))
    if (node.getName() != "llvm.dbg.cu") node.eraseFromParent();
  return library;
}

void internalize(Module& module, const StringSet<>& linked) {
  for (GlobalValue& value : module.global_values())
    if (!value.isDeclaration() && linked.contains(value.getName()))
      value.setLinkage(GlobalValue::InternalLinkage);
}

Status link(Module& module, std::unique_ptr<Module> library) {
  if (!Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalize)) return {};
  return makeError(ErrorKind::Internal, "cannot link OpenCL's built-in functions");
}

// libclc's overloads for plain pointers take generic ones.
std::string withoutAddressSpaces(std::string name) {
  constexpr std::string_view kQualifier = "U3AS";
  for (size_t at; (at = name.find(kQualifier)) != std::string::npos;) name.erase(at, kQualifier.size() + 1);
  return name;
}

void rename(Function& declaration, const std::string& name) {
  if (Function* other = declaration.getParent()->getFunction(name); other && other != &declaration)
    declaration.replaceAllUsesWith(other);
  else
    declaration.setName(name);
}

bool isWanted(const Function& function) {
  return function.isDeclaration() && !function.use_empty() && function.getName().starts_with("_Z") &&
         !isWorkItemFunction(plainNameOf(function));
}

}  // namespace

Status linkLibrary(Module& module, std::string_view bitcode) { return link(module, open(bitcode, module)); }

Status linkLibclc(Module& module) {
  if (none_of(module, isWanted)) return {};
  std::unique_ptr<Module> library = open(libclcBitcode(), module);
  for (Function& function : *library)
    if (isWorkItemFunction(plainNameOf(function))) function.deleteBody();
  for (Function& function : make_filter_range(module, isWanted))
    if (std::string name = withoutAddressSpaces(function.getName().str()); library->getFunction(name))
      rename(function, name);
  return link(module, std::move(library));
}

}  // namespace rl::opencl
