// Objects never refer to one another, so they go straight to LLVM's linker. An ORC session would take longer
// to keep its books than to link them.
#include "cpu/codegen/jit.h"

#include <dlfcn.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ExecutionEngine/JITLink/JITLink.h>

#include <mutex>

#include "cpu/codegen/announce.h"
#include "cpu/codegen/code_memory.h"
#include "cpu/codegen/fibers.h"
#include "shaderlib/library.h"

using namespace llvm;
using namespace llvm::jitlink;

namespace rl::cpu {
namespace {

Error linkerError(llvm::Error error) {
  ErrorKind kind = ErrorKind::Internal;
  error = handleErrors(std::move(error), [&](std::unique_ptr<ECError> system) {
    if (system->convertToErrorCode() == std::errc::not_enough_memory) kind = ErrorKind::OutOfMemory;
    return llvm::Error(std::move(system));
  });
  return makeError(kind, toString(std::move(error)));
}

// The shader library's general routines, and what LLVM calls for operations that the processor lacks.
void* findHostSymbol(const std::string& name) {
  for (const shaderlib::NativeFunction& function : shaderlib::nativeFunctions())
    if (function.name == name) return function.address;
  if (void* routine = findFiberRoutine(name)) return routine;
  return dlsym(RTLD_DEFAULT, name.c_str());
}

// This saves each object a page and a system call.
llvm::Error putConstantsWithCode(LinkGraph& graph) {
  for (Section& section : graph.sections())
    if (section.getMemProt() == orc::MemProt::Read)
      section.setMemProt(orc::MemProt::Read | orc::MemProt::Exec);
  return llvm::Error::success();
}

struct Linked {
  Status status;
  StringMap<orc::ExecutorAddr> symbols;
  std::map<std::string, uint64_t> sections;
  std::vector<CodeRange> code;
};

// No step waits for another thread, so the result is complete when `link` returns.
class LinkContext : public JITLinkContext {
 public:
  LinkContext(JITLinkMemoryManager& memory, Linked& result)
      : JITLinkContext(nullptr), memory_(memory), result_(result) {}

  JITLinkMemoryManager& getMemoryManager() override { return memory_; }
  void notifyFailed(llvm::Error error) override { result_.status = linkerError(std::move(error)); }
  void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc) override {}

  llvm::Error modifyPassConfig(LinkGraph&, PassConfiguration& passes) override {
    passes.PostPrunePasses.emplace_back(putConstantsWithCode);
    return llvm::Error::success();
  }

  void lookup(const LookupMap& wanted, std::unique_ptr<JITLinkAsyncLookupContinuation> next) override {
    AsyncLookupResult found;
    for (const auto& [name, flags] : wanted) {
      void* address = findHostSymbol((*name).str());
      if (!address) return next->run(createStringError("a shader needs the unknown symbol " + *name));
      found[name] = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
    }
    next->run(std::move(found));
  }

  llvm::Error notifyResolved(LinkGraph& graph) override {
    for (const Symbol* symbol : graph.defined_symbols()) {
      if (symbol->hasName()) result_.symbols[*symbol->getName()] = symbol->getAddress();
      if (symbol->isCallable()) result_.code.push_back({symbol->getAddress().getValue(), symbol->getSize()});
    }
    for (const Section& section : graph.sections())
      if (section.getMemLifetime() != orc::MemLifetime::NoAlloc)
        result_.sections[section.getName().str()] = SectionRange(section).getStart().getValue();
    return llvm::Error::success();
  }

 private:
  JITLinkMemoryManager& memory_;
  Linked& result_;
};

}  // namespace

// An address has only one name in perf's map, so code that is named there stays.
struct Jit::Session {
  std::mutex mutex;
  std::vector<std::shared_ptr<CodeMemory>> named;
};

Jit::Jit() : session_(std::make_shared<Session>()) {}

Result<LoadedCode> Jit::load(std::string_view object, std::span<const std::string> functions,
                             const Audience& audience) const {
  const auto names = std::make_shared<orc::SymbolStringPool>();
  auto graph = createLinkGraphFromObject(MemoryBufferRef(object, "shader"), names);
  if (!graph) return linkerError(graph.takeError());
  Linked linked;
  const auto memory = std::make_shared<CodeMemory>();
  jitlink::link(std::move(*graph), std::make_unique<LinkContext>(*memory, linked));
  RL_TRY(linked.status);

  LoadedCode code{.owner = memory};
  if (!audience.nameForPerf.empty()) {
    RL_TRY(announceToPerf(linked.code, audience.nameForPerf));
    std::scoped_lock lock(session_->mutex);
    session_->named.push_back(memory);
  }
  if (audience.debugger) {
    std::shared_ptr<void> announcement = RL_TRY(announceToDebugger(object, linked.sections));
    code.owner = std::make_shared<std::array<std::shared_ptr<void>, 2>>(std::array{code.owner, announcement});
  }
  for (const std::string& name : functions) {
    const orc::ExecutorAddr address = linked.symbols.lookup(name);
    if (!address) return makeError(ErrorKind::Internal, "a shader lacks the function ", name);
    code.functions.push_back(address.toPtr<abi::BatchFunction>());
  }
  return code;
}

}  // namespace rl::cpu
