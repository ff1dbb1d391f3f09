#include "runtime/structures.h"

#include "support/align.h"

namespace rl {

Result<std::vector<std::unique_ptr<Memory>>> buildStructures(Device& device,
                                                             std::span<const bvh::BuildInput> inputs) {
  std::vector<std::unique_ptr<Memory>> structures;
  std::vector<StructureBuild> builds;
  uint64_t scratchSize = 0;
  for (const bvh::BuildInput& input : inputs) {
    bvh::Sizes sizes = device.structures().sizesOf(input);
    structures.push_back(RL_TRY(device.allocate(sizes.storage, MemoryKind::Local)));
    builds.push_back({.input = input,
                      .destination = {structures.back()->address(), sizes.storage},
                      .scratch = {scratchSize, sizes.buildScratch}});
    scratchSize += alignUp(sizes.buildScratch, kStructureAlignment);
  }
  std::unique_ptr<Memory> scratch = RL_TRY(device.allocate(scratchSize, MemoryKind::Local));
  for (StructureBuild& build : builds) build.scratch.address += scratch->address();
  RL_TRY(device.structures().build(builds));
  return structures;
}

}  // namespace rl
