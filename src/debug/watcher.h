// Takes one thread's calls from generated code, for one launch or one block of a draw.
#pragma once

#include <csetjmp>
#include <exception>
#include <functional>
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

  // Runs shaders that may call this. Generated code cannot be unwound, so an exception in such a call jumps
  // back here, and is thrown again. `shaders` must own nothing.
  void watch(const std::function<void()>& shaders);

  // Reports a fault that the scheduler has found. False outside checking mode, where it loses the device.
  bool tolerates(const abi::Fault& fault, const void* invocation);

 private:
  static uint64_t receive(abi::Host* self, const abi::CallSite* site, const void* invocation, uint32_t x,
                          uint32_t y, uint32_t z, uint32_t count, ...);
  uint64_t hear(const HostCall& call);

  Session& session_;
  std::unique_ptr<Checker> checker_;  // null outside checking mode
  std::jmp_buf escape_;
  std::exception_ptr failure_;
};

// `watcher` may be null.
template <class Shaders>
void runWatched(Watcher* watcher, const Shaders& shaders) {
  if (watcher) [[unlikely]]
    return watcher->watch(std::cref(shaders));
  shaders();
}

}  // namespace rl::debug
