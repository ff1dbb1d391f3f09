#include "cpu/codegen/jit.h"

#include <dlfcn.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

#include <atomic>

#include "shaderlib/library.h"

using namespace llvm;

namespace rl::cpu {
namespace {

Error internalError(llvm::Error error) { return makeError(ErrorKind::Internal, toString(std::move(error))); }

// The shader library's general routines, and what LLVM calls for operations that the processor lacks.
// LLVM's own generator would not see libraries that were loaded with the driver and not with the program.
class HostSymbols : public orc::DefinitionGenerator {
 public:
  llvm::Error tryToGenerate(orc::LookupState&, orc::LookupKind, orc::JITDylib& library,
                            orc::JITDylibLookupFlags, const orc::SymbolLookupSet& wanted) override {
    orc::SymbolMap found;
    for (const auto& [name, flags] : wanted)
      if (void* address = find((*name).str()))
        found[name] = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
    return found.empty() ? llvm::Error::success() : library.define(orc::absoluteSymbols(std::move(found)));
  }

 private:
  static void* find(const std::string& name) {
    for (const shaderlib::NativeFunction& function : shaderlib::nativeFunctions())
      if (function.name == name) return function.address;
    return dlsym(RTLD_DEFAULT, name.c_str());
  }
};

}  // namespace

struct Jit::Session {
  explicit Session(std::unique_ptr<orc::ExecutorProcessControl> process) : execution(std::move(process)) {}
  ~Session() { consumeError(execution.endSession()); }

  orc::ExecutionSession execution;
  orc::ObjectLinkingLayer linker{execution};
  std::atomic<uint64_t> libraries = 0;
};

Result<Jit> Jit::create() {
  auto process = orc::SelfExecutorProcessControl::Create();
  if (!process) return internalError(process.takeError());
  Jit jit;
  jit.session_ = std::make_shared<Session>(std::move(*process));
  return jit;
}

Result<LoadedCode> Jit::load(std::string_view object, std::span<const std::string> functions) const {
  orc::ExecutionSession& execution = session_->execution;
  orc::JITDylib& library = execution.createBareJITDylib(std::to_string(session_->libraries++));
  LoadedCode code;
  code.owner.reset(&library, [session = session_](orc::JITDylib* unloaded) {
    consumeError(session->execution.removeJITDylib(*unloaded));
    session->execution.getSymbolStringPool()->clearDeadEntries();
  });
  library.addGenerator(std::make_unique<HostSymbols>());
  if (llvm::Error error = session_->linker.add(library, MemoryBuffer::getMemBufferCopy(object)))
    return internalError(std::move(error));
  for (const std::string& name : functions) {
    auto symbol = execution.lookup({&library}, name);
    if (!symbol) return internalError(symbol.takeError());
    code.functions.push_back(symbol->getAddress().toPtr<abi::BatchFunction>());
  }
  return code;
}

}  // namespace rl::cpu
