#include "cpu/scheduler/shader_globals.h"

#include "support/align.h"

namespace rl::cpu {

const abi::DispatchGlobals* ShaderGlobals::gather(uint32_t block) {
  std::span<const abi::PushedWord> words = launch_.program.pushedBlocks()[block];
  const size_t before = divideUp(words.size() * sizeof(uint32_t), sizeof(uint64_t));
  const size_t after = sizeof(abi::DispatchGlobals) + launch_.rootWords.size_bytes() + abi::kReadAhead;
  auto memory = std::make_unique_for_overwrite<uint64_t[]>(before + divideUp(after, sizeof(uint64_t)));

  auto* globals = new (&memory[before]) abi::DispatchGlobals(launch_.globals);
  std::ranges::copy(launch_.rootWords, reinterpret_cast<uint32_t*>(globals + 1));
  auto* place = reinterpret_cast<uint32_t*>(globals);
  for (const abi::PushedWord& word : words) *--place = abi::gather(word, launch_.rootWords.data());

  blocks_.resize(launch_.program.pushedBlocks().size());
  blocks_[block] = {std::move(memory), globals};
  return globals;
}

}  // namespace rl::cpu
