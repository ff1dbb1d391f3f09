#include "cpu/scheduler/shader_globals.h"

#include "support/align.h"

namespace rl::cpu {

const abi::DispatchGlobals* ShaderGlobals::gather(uint32_t block) {
  constexpr size_t kAlignment = alignof(abi::DispatchGlobals);
  const PushedBlock& pushed = launch_.program.pushedBlocks()[block];
  const size_t before = alignUp(pushed.size() * sizeof(uint32_t), kAlignment);
  const size_t after = sizeof(abi::DispatchGlobals) + launch_.rootWords.size_bytes() + abi::kReadAhead;
  auto* start = static_cast<std::byte*>(memory_.allocate(before + after, kAlignment));

  auto* globals = new (start + before) abi::DispatchGlobals(launch_.globals);
  std::ranges::copy(launch_.rootWords, reinterpret_cast<uint32_t*>(globals + 1));
  pushed.gather(launch_.rootWords.data(), reinterpret_cast<uint32_t*>(globals));
  blocks_.resize(launch_.program.pushedBlocks().size());
  return blocks_[block] = globals;
}

}  // namespace rl::cpu
