// The kernel that prepares a launch whose shaders have pushed words. It runs as one block.
#include "cuda/scheduler/gather.h"

#include "cuda/scheduler/warp.h"

using namespace rl;
using namespace rl::cuda;

extern "C" void rl_gather(const Parameters* parameters, const WantedWord* wanted, uint32_t count,
                          uint32_t* words) {
  const abi::RecordTable& table = parameters->tables[unsigned(Stage::RayGeneration)];
  abi::Invocation unused;
  uint32_t entry = table.holds(0) ? table.open(0, Stage::RayGeneration, unused) : 0;
  const auto* rootWords = reinterpret_cast<const uint32_t*>(parameters + 1);
  uint32_t thread = __nvvm_read_ptx_sreg_tid_x();
  for (uint32_t i = thread; i < count; i += kGatherBlockSize)
    if (!wanted[i].entry || wanted[i].entry == entry) words[i] = abi::gather(wanted[i].word, rootWords);
  // Saves the launch a fill.
  if (thread == 0) inMemory<LaunchCounters>(parameters->counters).nextTile = 0;
}
