#include "debug/watcher.h"

#include <llvm/ADT/SmallVector.h>

#include <cstdarg>

#include "debug/checker.h"
#include "debug/ray_log.h"
#include "ir/print_format.h"

namespace rl::debug {

Watcher::Watcher(Session& session, const abi::DispatchGlobals& globals)
    : abi::Host{receive, session.stepLimit()}, session_(session) {
  abi::Host& host = *this;
  if (session.settings().checks) checker_ = std::make_unique<Checker>(session, host, globals);
}

Watcher::~Watcher() = default;

void Watcher::watch(const std::function<void()>& shaders) {
  if (setjmp(escape_)) std::rethrow_exception(failure_);
  shaders();
}

uint64_t Watcher::receive(abi::Host* self, const abi::CallSite* site, const void* invocation, uint32_t x,
                          uint32_t y, uint32_t z, uint32_t count, ...) {
  Watcher& watcher = *static_cast<Watcher*>(self);
  try {
    llvm::SmallVector<uint64_t, 16> values;
    values.resize_for_overwrite(count);
    va_list arguments;
    va_start(arguments, count);
    for (uint64_t& value : values) value = va_arg(arguments, uint64_t);
    va_end(arguments);
    return watcher.hear({*site, invocation, {x, y, z}, values});
  } catch (const std::exception&) {
    watcher.failure_ = std::current_exception();
  }
  std::longjmp(watcher.escape_, 1);
}

uint64_t Watcher::hear(const HostCall& call) {
  if (call.site.event == abi::Event::RayLog) return session_.rayLog()->hear(call);
  if (call.site.event != abi::Event::Print) return checker_ ? checker_->hear(call) : 0;
  if (!call.isOfHelper()) session_.say(Severity::Info, ir::formatValues(textOf(call.site), call.values));
  return 0;
}

bool Watcher::tolerates(const abi::Fault& fault, const void* invocation) {
  if (checker_) checker_->noteFault(fault, invocation);
  return checker_ != nullptr;
}

}  // namespace rl::debug
