// Takes one thread's calls from generated code, for one launch or one block of a draw.
#pragma once

#include <memory>

#include "abi/tracing.h"
#include "debug/host_call.h"

namespace rl::debug {

class Checker;
class Session;

class Watcher : abi::Host {
 public:
  // `globals` are those of the launch, and outlast this.
  Watcher(Session& session, const abi::DispatchGlobals& globals);
  Watcher(const Watcher&) = delete;
  // Submits its reports to the session.
  ~Watcher();

  // For DispatchGlobals::host.
  uint64_t address() { return uint64_t(static_cast<abi::Host*>(this)); }

  // Reports a fault that the scheduler has found. False outside checking mode, where it loses the device.
  bool tolerates(const abi::Fault& fault, const void* invocation);

 private:
  static uint64_t receive(abi::Host* self, const abi::CallSite* site, const void* invocation, uint32_t x,
                          uint32_t y, uint32_t z, uint32_t count, ...);
  uint64_t hear(const HostCall& call);

  Session& session_;
  std::unique_ptr<Checker> checker_;  // null outside checking mode
};

}  // namespace rl::debug
