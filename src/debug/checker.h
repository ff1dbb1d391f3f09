// The host's half of checking mode: judges what generated code asks about, and words what it has found.
#pragma once

#include "abi/tracing.h"
#include "debug/findings.h"

namespace rl::debug {

class Checker {
 public:
  Checker(Session& session, abi::Host& host, const abi::DispatchGlobals& globals)
      : session_(session), host_(host), globals_(globals), findings_(session) {}

  uint64_t hear(const HostCall& call);
  void noteFault(const abi::Fault& fault, const void* invocation);

 private:
  using Message = llvm::function_ref<std::string()>;

  void spoil(const HostCall& call) { spoiled_[call.invocation] = call.id; }
  void report(const char* kind, const HostCall& call, Message message);

  abi::Verdict trace(const HostCall& call);
  bool enter(const HostCall& call);
  abi::Verdict judgeRay(const HostCall& call, uint32_t pipelineFlags);
  bool isSound(const HostCall& call, const abi::Ray& ray);
  bool isSound(const HostCall& call, uint64_t structure);
  bool isLive(const HostCall& call);
  void reportResource(const HostCall& call);
  bool mayStore(const HostCall& call);
  void passStepLimit(const HostCall& call);
  void reportFound(const HostCall& call);
  std::string describeNans(std::span<const float> values);

  Session& session_;
  abi::Host& host_;
  const abi::DispatchGlobals& globals_;
  Findings findings_;
  // By invocation, the last ID under which a shader was left out. A payload that then stays unwritten is only
  // the effect of that fault, and is not reported.
  std::unordered_map<const void*, LaunchId> spoiled_;
  std::map<uint64_t, std::string> structureFaults_;
  std::shared_ptr<const BufferMap> buffers_;
};

}  // namespace rl::debug
