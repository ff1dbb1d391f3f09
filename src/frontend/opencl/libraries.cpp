#include "frontend/opencl/libraries.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include "frontend/opencl/work_items.h"

using namespace llvm;

namespace rl::opencl {
namespace {

// See LIBCLC in library/overloads.h.
constexpr StringLiteral kOriginalPrefix = "libclc.";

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

// A library's overload for plain pointers serves every address space.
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
  StringRef name = function.getName();
  return function.isDeclaration() && !function.use_empty() && !isWorkItemFunction(function) &&
         (name.starts_with("_Z") || name.starts_with(kOriginalPrefix));
}

Status link(Module& module, std::unique_ptr<Module> library) {
  for (Function& function : make_filter_range(module, isWanted)) {
    std::string name = withoutAddressSpaces(function.getName().str());
    if (const Function* found = library->getFunction(name); found && !found->isDeclaration())
      rename(function, name);
  }
  if (!Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalize)) return {};
  return makeError(ErrorKind::Internal, "cannot link OpenCL's built-in functions");
}

}  // namespace

Status linkLibrary(Module& module, std::string_view bitcode) { return link(module, open(bitcode, module)); }

Status linkLibclc(Module& module) {
  if (none_of(module, isWanted)) return {};
  std::unique_ptr<Module> library = open(libclcBitcode(), module);
  for (Function& function : *library)
    if (isWorkItemFunction(function)) function.deleteBody();
  for (const Function& function : make_filter_range(module, isWanted))
    if (StringRef name = function.getName(); name.consume_front(kOriginalPrefix))
      if (Function* original = library->getFunction(name)) original->setName(function.getName());
  return link(module, std::move(library));
}

}  // namespace rl::opencl
