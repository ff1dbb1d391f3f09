#include "cpu/scheduler/shader_globals.h"

#include "support/align.h"

namespace rl::cpu {
namespace {

alignas(64) constexpr std::byte kZeroPage[abi::kSparePageSize + abi::kReadAhead]{};

}  // namespace

abi::DispatchGlobals* ShaderGlobals::copy(size_t pushedWords) {
  constexpr size_t kAlignment = alignof(abi::DispatchGlobals);
  const size_t before = alignUp(pushedWords * sizeof(uint32_t), kAlignment);
  const size_t after = sizeof(abi::DispatchGlobals) + launch_.rootWords.size_bytes() + abi::kReadAhead;
  auto* start = static_cast<std::byte*>(memory_.allocate(before + after, kAlignment));

  auto* globals = new (start + before) abi::DispatchGlobals(launch_.globals);
  globals->zeroPage = uint64_t(kZeroPage);
  globals->discardPage = uint64_t(discardPage_);
  globals->host = watcher_ ? watcher_->address() : 0;
  std::ranges::copy(launch_.rootWords, reinterpret_cast<uint32_t*>(globals + 1));
  return globals;
}

const abi::DispatchGlobals* ShaderGlobals::gather(uint32_t block) {
  const PushedBlock& pushed = launch_.program.pushedBlocks()[block];
  abi::DispatchGlobals* globals = copy(pushed.size());
  pushed.gather(launch_.rootWords.data(), reinterpret_cast<uint32_t*>(globals));
  blocks_.resize(launch_.program.pushedBlocks().size());
  return blocks_[block] = globals;
}

}  // namespace rl::cpu
