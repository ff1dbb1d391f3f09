// Runs the threads of a GPU's block on the host, each on a stack of its own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace rl::test {

enum class Instruction : uint32_t {
  Thread,
  BlockSize,
  BlockX,
  BlockY,
  BlockZ,
  Lane,
  LanesBelow,
  ActiveMask,
  // (mask, value, lane)
  WarpBarrier,
  Ballot,
  Shuffle,
  Least,
  // (barrier, value)
  Barrier,
};

// What a kernel calls in place of each. Of lanes that have parted, those at the lowest `position` go first.
uint32_t execute(Instruction instruction, uint32_t position, uint32_t a, uint32_t b, uint32_t c);

std::byte* sharedMemory();

using HostKernel = void (*)(const void* parameters);

// One at a time. Returns false if the threads wait for each other for ever.
bool runBlock(HostKernel kernel, const void* parameters, std::array<uint32_t, 3> index, uint32_t threads);

}  // namespace rl::test
