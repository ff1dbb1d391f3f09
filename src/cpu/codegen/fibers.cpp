#include "cpu/codegen/fibers.h"

#include <ucontext.h>

#include <optional>
#include <utility>

namespace rl::cpu {
namespace {

using Body = uint32_t (*)(void*, void*, void*, void*);

struct Call {
  Body body;
  void *globals, *workgroup, *invocation, *frame;
};

struct Fiber {
  ucontext_t scheduler, shader;
  std::optional<Call> call;
  uint32_t outcome;
};
static_assert(sizeof(Fiber) <= kFiberSize);

uint32_t resume(Fiber* fiber) {
  swapcontext(&fiber->scheduler, &fiber->shader);
  return fiber->outcome;
}

// Returns when the fiber is resumed without a call.
void runCalledShaders(Fiber* fiber) {
  while (const std::optional<Call> call = std::exchange(fiber->call, std::nullopt)) {
    fiber->outcome = call->body(call->globals, call->workgroup, call->invocation, call->frame);
    swapcontext(&fiber->shader, &fiber->scheduler);
  }
}

void suspend(Fiber* fiber, uint32_t outcome) {
  fiber->outcome = outcome;
  swapcontext(&fiber->shader, &fiber->scheduler);
  runCalledShaders(fiber);
}

uint32_t callOn(Fiber* fiber, Body body, void* globals, void* workgroup, void* invocation, void* frame) {
  fiber->call = {body, globals, workgroup, invocation, frame};
  return resume(fiber);
}

// A fiber owns nothing, so one that has finished or is given up needs no end.
uint32_t start(void* memory, uint32_t size, Body body, void* globals, void* workgroup, void* invocation,
               void* frame) {
  auto* fiber = new (memory) Fiber;
  getcontext(&fiber->shader);
  fiber->shader.uc_stack = {.ss_sp = static_cast<char*>(memory) + kFiberSize, .ss_size = size - kFiberSize};
  fiber->shader.uc_link = nullptr;
  // glibc passes whole registers.
  makecontext(&fiber->shader, reinterpret_cast<void (*)()>(runCalledShaders), 1, fiber);
  return callOn(fiber, body, globals, workgroup, invocation, frame);
}

}  // namespace

void* findFiberRoutine(std::string_view name) {
  if (name == kStartFiber) return reinterpret_cast<void*>(start);
  if (name == kCallOnFiber) return reinterpret_cast<void*>(callOn);
  if (name == kResumeFiber) return reinterpret_cast<void*>(resume);
  return name == kSuspendFiber ? reinterpret_cast<void*>(suspend) : nullptr;
}

}  // namespace rl::cpu
