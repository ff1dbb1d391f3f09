// One thread's reports, and the chains of traces that they tell of.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "abi/query.h"
#include "debug/host_call.h"
#include "debug/session.h"

namespace rl::debug {

// A trace or a call that has not returned.
struct Link {
  const abi::CallSite* site;
  uint32_t payloadSize;
  uint32_t shadowDistance;
  abi::Ray ray;  // of a trace
};
using Chain = llvm::SmallVector<Link, 1>;  // the outermost first

std::string describeVector(std::span<const float> components);
std::string describeNumber(float number);

class Findings {
 public:
  explicit Findings(Session& session) : session_(session) {}
  Findings(const Findings&) = delete;
  ~Findings();

  // `kind` is a literal. The message is asked for only if it will be kept.
  void add(const char* kind, const abi::CallSite& site, LaunchId id, std::span<const Link> chain,
           llvm::function_ref<std::string()> message);

 private:
  Session& session_;
  llvm::DenseMap<std::pair<const void*, uint32_t>, Report> reports_;  // by kind and site
};

}  // namespace rl::debug
