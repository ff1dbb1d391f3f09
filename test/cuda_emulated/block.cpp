#include "cuda_emulated/block.h"

#include <ucontext.h>

#include <algorithm>
#include <deque>
#include <span>
#include <vector>

#include "cuda/scheduler/plan.h"
#include "support/pages.h"

namespace rl::test {
namespace {

using cuda::kWarpSize;

constexpr size_t kStackSize = 2 << 20;
constexpr size_t kSharedSize = 128 << 10;

struct Thread {
  enum class State { Ready, Waiting, Ended };

  Pages stack = *Pages::map(kStackSize);
  ucontext_t context{};
  State state = State::Ended;
  Instruction instruction{};
  uint32_t position = 0, mask = 0, value = 0, lane = 0;
  uint32_t result = 0;

  bool waitsAt(Instruction other) const { return state == State::Waiting && instruction == other; }
};

using Threads = std::span<Thread* const>;

struct Block {
  HostKernel kernel;
  const void* parameters;
  std::array<uint32_t, 3> index;
  std::vector<Thread*> threads;
  uint32_t running = 0;
  ucontext_t scheduler{};
};

// Kernels reach it through `execute`.
thread_local Block* block;

template <class Predicate>
uint32_t lanesWhere(Threads warp, Predicate holds) {
  uint32_t lanes = 0;
  for (size_t lane = 0; lane < warp.size(); ++lane) lanes |= uint32_t(holds(*warp[lane])) << lane;
  return lanes;
}

template <class ResultOf>
void release(Threads warp, uint32_t lanes, ResultOf resultOf) {
  for (size_t lane = 0; lane < warp.size(); ++lane) {
    if (!(lanes >> lane & 1)) continue;
    warp[lane]->result = resultOf(*warp[lane]);
    warp[lane]->state = Thread::State::Ready;
  }
}

uint32_t resultOf(const Thread& thread, Threads warp, uint32_t lanes) {
  if (thread.instruction == Instruction::Shuffle) {
    uint32_t source = thread.lane % kWarpSize;
    return lanes >> source & 1 ? warp[source]->value : 0xdeadbeef;
  }
  if (thread.instruction == Instruction::Ballot)
    return lanes & lanesWhere(warp, [](const Thread& other) { return other.value != 0; });
  uint32_t least = UINT32_MAX;
  for (size_t lane = 0; lane < warp.size(); ++lane)
    if (lanes >> lane & 1) least = std::min(least, warp[lane]->value);
  return least;
}

// Completes one instruction for which all the lanes of its mask have arrived or ended.
bool completeMasked(Threads warp) {
  uint32_t living =
      lanesWhere(warp, [](const Thread& thread) { return thread.state != Thread::State::Ended; });
  for (const Thread* first : warp) {
    if (first->state != Thread::State::Waiting || first->instruction == Instruction::ActiveMask ||
        first->instruction == Instruction::Barrier)
      continue;
    uint32_t lanes = lanesWhere(warp, [&](const Thread& other) {
      return other.waitsAt(first->instruction) && other.mask == first->mask;
    });
    if (lanes != (first->mask & living)) continue;
    release(warp, lanes, [&](const Thread& thread) { return resultOf(thread, warp, lanes); });
    return true;
  }
  return false;
}

bool completeActiveMask(Threads warp) {
  uint32_t position = UINT32_MAX;
  for (const Thread* thread : warp)
    if (thread->waitsAt(Instruction::ActiveMask)) position = std::min(position, thread->position);
  uint32_t lanes = lanesWhere(warp, [&](const Thread& thread) {
    return thread.waitsAt(Instruction::ActiveMask) && thread.position == position;
  });
  release(warp, lanes, [&](const Thread&) { return lanes; });
  return lanes != 0;
}

void runWarp(uint32_t first) {
  Threads warp =
      Threads(block->threads).subspan(first, std::min<size_t>(kWarpSize, block->threads.size() - first));
  do {
    for (uint32_t lane = 0; lane < warp.size(); ++lane) {
      block->running = first + lane;
      if (warp[lane]->state == Thread::State::Ready) swapcontext(&block->scheduler, &warp[lane]->context);
    }
  } while (completeMasked(warp) || completeActiveMask(warp));
}

void start(Thread& thread) {
  getcontext(&thread.context);
  thread.context.uc_stack = {thread.stack.data(), 0, kStackSize};
  thread.context.uc_link = &block->scheduler;
  thread.state = Thread::State::Ready;
  makecontext(
      &thread.context,
      [] {
        block->kernel(block->parameters);
        block->threads[block->running]->state = Thread::State::Ended;
      },
      0);
}

}  // namespace

uint32_t execute(Instruction instruction, uint32_t position, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t lane = block->running % kWarpSize;
  auto [x, y, z] = block->index;
  std::array registers{block->running, uint32_t(block->threads.size()), x, y, z, lane, (1u << lane) - 1};
  if (size_t(instruction) < registers.size()) return registers[size_t(instruction)];

  Thread& thread = *block->threads[block->running];
  std::tie(thread.instruction, thread.position, thread.mask, thread.value, thread.lane) =
      std::tie(instruction, position, a, b, c);
  thread.state = Thread::State::Waiting;
  swapcontext(&thread.context, &block->scheduler);
  return thread.result;
}

std::byte* sharedMemory() {
  static const Pages kMemory = *Pages::map(kSharedSize);
  return kMemory.data();
}

bool runBlock(HostKernel kernel, const void* parameters, std::array<uint32_t, 3> index, uint32_t threads) {
  static std::deque<Thread> pool;
  pool.resize(std::max<size_t>(pool.size(), threads));
  Block current{kernel, parameters, index};
  block = &current;
  std::fill_n(sharedMemory(), kSharedSize, std::byte{0xcd});
  for (uint32_t thread = 0; thread < threads; ++thread) start(*current.threads.emplace_back(&pool[thread]));

  for (;;) {
    for (uint32_t first = 0; first < threads; first += kWarpSize) runWarp(first);
    std::vector<Thread*> waiting = current.threads;
    std::erase_if(waiting, [](const Thread* thread) { return thread->state == Thread::State::Ended; });
    if (waiting.empty()) return true;
    if (!std::ranges::all_of(waiting,
                             [](const Thread* thread) { return thread->waitsAt(Instruction::Barrier); }))
      return false;
    bool any = std::ranges::any_of(waiting, &Thread::value);
    for (Thread* thread : waiting) release({&thread, 1}, 1, [&](const Thread&) { return any; });
  }
}

}  // namespace rl::test
