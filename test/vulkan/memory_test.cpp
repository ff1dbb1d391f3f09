// Memory types, and commands on memory that the host may not be able to reach.
#include <thread>

#include "vulkan/gpu.h"

namespace rl::test {
namespace {

class Memory : public Gpu {
 protected:
  Words contentsOf(const Buffer& local) {
    const Buffer copy = buffer(local.size);
    const VkBufferCopy whole{0, 0, local.size};
    run([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, local.handle, copy.handle, 1, &whole); });
    return copy.read();
  }
};

TEST_F(Memory, OnlyAGpuHasAHeapOfItsOwn) {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags kCoherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  Words kinds;
  for (auto [flags, heap] : std::span(memory.memoryTypes, memory.memoryTypeCount)) {
    kinds.push_back(flags & (kLocal | kCoherent));
    EXPECT_EQ(bool(flags & kLocal), bool(memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT));
    EXPECT_GT(memory.memoryHeaps[heap].size, 1u << 28);
  }
  EXPECT_EQ(kinds, (isDiscrete() ? Words{kLocal, kCoherent} : Words(2, kLocal | kCoherent)));
}

TEST_F(Memory, IndirectArgumentsMayBeLocal) {
  const Program program = compute("count.comp");
  const Buffer size = localBuffer(12), counts = localBuffer(16);
  run([&](VkCommandBuffer commands) {
    const uint32_t workgroups[] = {3, 1, 1};
    vkCmdUpdateBuffer(commands, size.handle, 0, sizeof workgroups, workgroups);
    vkCmdFillBuffer(commands, counts.handle, 0, VK_WHOLE_SIZE, 10);
    barrier(commands);
    bind(commands, program, {counts.address});
    vkCmdDispatchIndirect(commands, size.handle, 0);
  });
  EXPECT_THAT(contentsOf(counts), ElementsAre(11, 11, 11, 10));
}

TEST_F(Memory, QueryResultsMayBeLocal) {
  VkQueryPool pool = queryPool(VK_QUERY_TYPE_TIMESTAMP, 2);
  const Buffer results = localBuffer(16);
  run([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, results.handle, 0, VK_WHOLE_SIZE, 7);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    barrier(commands);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 2, results.handle, 0, 8,
                              VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  });
  uint32_t time = 0;
  CHECK_VK(vkGetQueryPoolResults(device, pool, 0, 1, 4, &time, 4, 0));
  EXPECT_THAT(contentsOf(results), ElementsAre(time, 1, 7, 0));
}

TEST_F(Memory, TheHostSeesWhatWasWrittenBeforeAnEventWasSet) {
  VkEvent written = event();
  const Buffer words = zeros(4 << 20);
  VkFence done = submit(record([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, words.handle, 0, VK_WHOLE_SIZE, 0x05050505);
    barrier(commands);
    vkCmdSetEvent(commands, written, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  }));
  while (vkGetEventStatus(device, written) == VK_EVENT_RESET) std::this_thread::yield();
  EXPECT_EQ(words.data[words.size - 1], std::byte{5});
  CHECK_VK(wait(done));
}

}  // namespace
}  // namespace rl::test
