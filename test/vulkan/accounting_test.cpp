// What the driver tells of memory and of the work that it has done.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

using Accounting = Gpu;

TEST_F(Accounting, TheBudgetFollowsAllocationsAndStaysInItsHeap) {
  auto usage = [&] {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    budget.heapBudget[VK_MAX_MEMORY_HEAPS - 1] = 1;
    VkPhysicalDeviceMemoryProperties2 memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &budget};
    vkGetPhysicalDeviceMemoryProperties2(physical, &memory);
    EXPECT_GT(budget.heapBudget[0], budget.heapUsage[0]);
    EXPECT_LE(budget.heapBudget[0], memory.memoryProperties.memoryHeaps[0].size);
    EXPECT_EQ(budget.heapBudget[VK_MAX_MEMORY_HEAPS - 1], 0u);
    return budget.heapUsage[0];
  };
  const VkDeviceSize before = usage();
  VkDeviceMemory memory = allocate(3 << 20, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  EXPECT_EQ(usage(), before + (3 << 20));
  destroy(memory);
  EXPECT_EQ(usage(), before);
}

TEST_F(Accounting, RequirementsAreKnownBeforeAnObjectExists) {
  auto numbers = [](const VkMemoryRequirements& r) {
    return std::tuple(r.size, r.alignment, r.memoryTypeBits);
  };
  VkMemoryRequirements2 foretold{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
  VkMemoryRequirements actual;

  const VkBufferCreateInfo buffer{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 1001,
                                  VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR};
  const VkDeviceBufferMemoryRequirements ofBuffer{VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS,
                                                  nullptr, &buffer};
  vkGetDeviceBufferMemoryRequirements(device, &ofBuffer, &foretold);
  vkGetBufferMemoryRequirements(device, make(vkCreateBuffer, vkDestroyBuffer, buffer), &actual);
  EXPECT_EQ(numbers(foretold.memoryRequirements), numbers(actual));

  const VkImageCreateInfo image{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                nullptr,
                                0,
                                VK_IMAGE_TYPE_2D,
                                VK_FORMAT_R8G8B8A8_UNORM,
                                {37, 9, 1},
                                3,
                                2,
                                VK_SAMPLE_COUNT_1_BIT,
                                VK_IMAGE_TILING_OPTIMAL,
                                VK_IMAGE_USAGE_SAMPLED_BIT};
  const VkDeviceImageMemoryRequirements ofImage{VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS, nullptr,
                                                &image};
  vkGetDeviceImageMemoryRequirements(device, &ofImage, &foretold);
  vkGetImageMemoryRequirements(device, make(vkCreateImage, vkDestroyImage, image), &actual);
  EXPECT_EQ(numbers(foretold.memoryRequirements), numbers(actual));
}

TEST_F(Accounting, AQueryCountsTheInvocationsInsideIt) {
  const Program program = counter(3, 5);
  VkQueryPool pool = queryPool(VK_QUERY_TYPE_PIPELINE_STATISTICS, 2,
                               VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
  const Buffer counts = zeros(16), groups = upload({1, 2, 7});
  VkCommandBuffer counted = record([&](VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, pool, 0, 2);
    bind(commands, program, {counts.address});
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdBeginQuery(commands, pool, 1, 0);
    vkCmdDispatch(commands, 2, 1, 1);
    vkCmdDispatchIndirect(commands, groups.handle, 0);
    vkCmdEndQuery(commands, pool, 1);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  for (int round = 0; round < 2; ++round) {
    CHECK_VK(wait(submit(counted)));
    Words results(4, 99);
    EXPECT_EQ(vkGetQueryPoolResults(device, pool, 0, 2, 16, results.data(), 8,
                                    VK_QUERY_RESULT_WITH_AVAILABILITY_BIT),
              VK_NOT_READY);
    EXPECT_THAT(results, ElementsAre(99, 0, 15 * (2 + 14), 1));
  }
}

}  // namespace
}  // namespace rl::test
