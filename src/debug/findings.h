// One thread's reports, and the chains of traces that they tell of.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "debug/host_call.h"
#include "debug/session.h"

namespace rl::debug {

class Findings {
 public:
  explicit Findings(Session& session) : session_(session) {}
  Findings(const Findings&) = delete;
  ~Findings();

  // `kind` is a literal, and `chain` may be null. The message is asked for only if it will be kept.
  void add(const char* kind, const abi::CallSite& site, LaunchId id, const abi::Link* chain,
           llvm::function_ref<std::string()> message);

 private:
  Session& session_;
  FindingMap findings_;
  uint64_t moment_ = 0;
};

}  // namespace rl::debug
