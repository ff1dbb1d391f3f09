// Command buffers, synchronisation, queries and the loss of the device.
#include <future>

#include "vulkan/gpu.h"

namespace rl::test {
namespace {

// How long something that must not happen gets to happen all the same.
constexpr uint64_t kMoment = 2'000'000;

class Queue : public Gpu {
 protected:
  struct Point {
    VkSemaphore semaphore = VK_NULL_HANDLE;
    uint64_t value = 0;
  };

  void submitBetween(VkQueue queue, Point after, VkCommandBuffer commands, Point before,
                     VkFence done = VK_NULL_HANDLE) {
    const uint32_t waits = after.semaphore ? 1 : 0, signals = before.semaphore ? 1 : 0;
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               nullptr,
                                               waits,
                                               &after.value,
                                               signals,
                                               &before.value};
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            &values,
                            waits,
                            &after.semaphore,
                            &stages,
                            1,
                            &commands,
                            signals,
                            &before.semaphore};
    CHECK_VK(vkQueueSubmit(queue, 1, &info, done));
  }

  void signal(Point point) {
    const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, point.semaphore,
                                     point.value};
    CHECK_VK(vkSignalSemaphore(device, &info));
  }

  VkResult await(Point point, uint64_t nanoseconds = UINT64_MAX) {
    const VkSemaphoreWaitInfo info{
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &point.semaphore, &point.value};
    return vkWaitSemaphores(device, &info, nanoseconds);
  }

  // Hands word `index` on to the next.
  void pass(VkCommandBuffer commands, uint32_t index) const {
    const VkBufferCopy copy{4 * index, 4 * index + 4, 4};
    vkCmdCopyBuffer(commands, relay.handle, relay.handle, 1, &copy);
  }

  VkCommandBuffer passing(uint32_t index, VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY) {
    return record([&](VkCommandBuffer commands) { pass(commands, index); }, level);
  }

  const Buffer relay = upload({7, 0, 0, 0});
};

TEST_F(Queue, FencesAreWaitedForAllOrAny) {
  const VkFence fences[] = {fence(VK_FENCE_CREATE_SIGNALED_BIT), fence()};
  EXPECT_EQ(vkGetFenceStatus(device, fences[0]), VK_SUCCESS);
  EXPECT_EQ(vkGetFenceStatus(device, fences[1]), VK_NOT_READY);
  EXPECT_EQ(vkWaitForFences(device, 2, fences, VK_TRUE, kMoment), VK_TIMEOUT);
  CHECK_VK(vkQueueSubmit(queues[0], 0, nullptr, fences[1]));
  EXPECT_EQ(vkWaitForFences(device, 2, fences, VK_TRUE, UINT64_MAX - 1), VK_SUCCESS);
  CHECK_VK(vkResetFences(device, 1, fences));
  EXPECT_EQ(wait(fences[0], 0), VK_TIMEOUT);
  EXPECT_EQ(vkWaitForFences(device, 2, fences, VK_FALSE, 0), VK_SUCCESS);
}

TEST_F(Queue, ATimelineWaitMayComeBeforeItsSignal) {
  VkSemaphore line = timeline(1);
  submitBetween(queues[0], {line, 3}, passing(1), {line, 4});
  submitBetween(queues[1], {line, 2}, passing(0), {line, 3});
  EXPECT_EQ(await({line, 3}, kMoment), VK_TIMEOUT);
  EXPECT_THAT(relay.read(), ElementsAre(7, 0, 0, 0));
  signal({line, 2});
  CHECK_VK(await({line, 4}));
  EXPECT_THAT(relay.read(), ElementsAre(7, 7, 7, 0));
  uint64_t value = 0;
  CHECK_VK(vkGetSemaphoreCounterValue(device, line, &value));
  EXPECT_EQ(value, 4u);
}

TEST_F(Queue, TimelinesAreWaitedForAllOrAny) {
  const VkSemaphore lines[] = {timeline(5), timeline(9)};
  const uint64_t values[] = {6, 8};
  VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 2, lines, values};
  EXPECT_EQ(vkWaitSemaphores(device, &info, 0), VK_TIMEOUT);
  info.flags = VK_SEMAPHORE_WAIT_ANY_BIT;
  EXPECT_EQ(vkWaitSemaphores(device, &info, 0), VK_SUCCESS);
}

TEST_F(Queue, ABinarySemaphoreOrdersQueuesEachTimeItIsUsed) {
  VkSemaphore gate = timeline();
  VkSemaphore binary = semaphore();
  VkEvent hold = event();
  VkCommandBuffer held = record([&](VkCommandBuffer commands) {
    vkCmdWaitEvents(commands, 1, &hold, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                    nullptr, 0, nullptr, 0, nullptr);
    pass(commands, 0);
  });
  tolerate(
      "UNASSIGNED-CoreValidation-DrawState-QueueForwardProgress");  // the event is set while it is awaited
  for (uint32_t round = 1; round <= 2; ++round) {
    std::memcpy(relay.data, &round, sizeof round);
    CHECK_VK(vkResetEvent(device, hold));
    submitBetween(queues[0], {}, held, {binary});
    submitBetween(queues[1], {binary}, passing(1), {gate, round});
    EXPECT_EQ(await({gate, round}, kMoment), VK_TIMEOUT);
    CHECK_VK(vkSetEvent(device, hold));
    CHECK_VK(vkDeviceWaitIdle(device));
    EXPECT_THAT(relay.read(), ElementsAre(round, round, round, 0));
  }
}

TEST_F(Queue, AFamilyBesidesTheFirstComputes) {
  std::array<VkQueueFamilyProperties, 8> families{};
  uint32_t count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  EXPECT_TRUE(std::any_of(families.begin() + 1, families.end(),
                          [](const auto& family) { return family.queueFlags & VK_QUEUE_COMPUTE_BIT; }));
}

TEST_F(Queue, TheTransferFamilyRunsWhileAComputeQueueWaits) {
  std::array<VkQueueFamilyProperties, 2> families;
  uint32_t count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  EXPECT_EQ(families[kTransferFamily].queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT, VK_QUEUE_TRANSFER_BIT);
  VkQueue transfers;
  vkGetDeviceQueue(device, kTransferFamily, 0, &transfers);
  VkCommandPool pool = make(vkCreateCommandPool, vkDestroyCommandPool,
                            {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, kTransferFamily});
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBufferSubmitInfo fill{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO};
  CHECK_VK(vkAllocateCommandBuffers(device, &allocation, &fill.commandBuffer));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  const Buffer words = zeros(4);
  CHECK_VK(vkBeginCommandBuffer(fill.commandBuffer, &begin));
  vkCmdFillBuffer(fill.commandBuffer, words.handle, 0, VK_WHOLE_SIZE, 7);
  CHECK_VK(vkEndCommandBuffer(fill.commandBuffer));

  const VkSemaphoreSubmitInfo filled{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, timeline(), 1,
                                     VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  const VkSubmitInfo2 waits{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &filled};
  const VkSubmitInfo2 fills{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 0, nullptr, 1, &fill, 1, &filled};
  VkFence done = fence();
  CHECK_VK(vkQueueSubmit2(queues[0], 1, &waits, done));
  CHECK_VK(vkQueueSubmit2(transfers, 1, &fills, VK_NULL_HANDLE));
  CHECK_VK(wait(done));
  EXPECT_THAT(words.read(), Each(7));
}

TEST_F(Queue, CommandsSetAndResetEvents) {
  VkEvent raised = event(), lowered = event();
  CHECK_VK(vkSetEvent(device, lowered));
  VkCommandBuffer toggle = record([&](VkCommandBuffer commands) {
    vkCmdSetEvent(commands, raised, VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdResetEvent(commands, lowered, VK_PIPELINE_STAGE_TRANSFER_BIT);
  });
  EXPECT_EQ(vkGetEventStatus(device, raised), VK_EVENT_RESET);
  EXPECT_EQ(vkGetEventStatus(device, lowered), VK_EVENT_SET);
  CHECK_VK(wait(submit(toggle)));
  EXPECT_EQ(vkGetEventStatus(device, raised), VK_EVENT_SET);
  EXPECT_EQ(vkGetEventStatus(device, lowered), VK_EVENT_RESET);
}

TEST_F(Queue, Synchronization2SubmitsAndSetsEvents) {
  VkEvent passed = event();
  const VkMemoryBarrier2 all{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr,
                             VK_PIPELINE_STAGE_2_COPY_BIT,       VK_ACCESS_2_TRANSFER_WRITE_BIT,
                             VK_PIPELINE_STAGE_2_COPY_BIT,       VK_ACCESS_2_TRANSFER_READ_BIT};
  const VkDependencyInfo dependency{VK_STRUCTURE_TYPE_DEPENDENCY_INFO, nullptr, 0, 1, &all};
  const VkCommandBufferSubmitInfo work{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
                                       record([&](VkCommandBuffer commands) {
                                         pass(commands, 0);
                                         EXT(vkCmdSetEvent2KHR)(commands, passed, &dependency);
                                         EXT(vkCmdWaitEvents2KHR)(commands, 1, &passed, &dependency);
                                         pass(commands, 1);
                                       })};
  VkSemaphore line = timeline();
  const VkSemaphoreSubmitInfo after{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, line, 1,
                                    VK_PIPELINE_STAGE_2_COPY_BIT};
  VkSemaphoreSubmitInfo before = after;
  before.value = 2;
  const VkSubmitInfo2 info{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &after, 1, &work, 1, &before};
  CHECK_VK(EXT(vkQueueSubmit2KHR)(queues[0], 1, &info, VK_NULL_HANDLE));
  EXPECT_EQ(await({line, 2}, kMoment), VK_TIMEOUT);
  signal({line, 1});
  CHECK_VK(await({line, 2}));
  EXPECT_THAT(relay.read(), ElementsAre(7, 7, 7, 0));
}

TEST_F(Queue, SecondariesRunInTheirPlace) {
  const VkCommandBuffer secondaries[] = {passing(1, VK_COMMAND_BUFFER_LEVEL_SECONDARY),
                                         passing(2, VK_COMMAND_BUFFER_LEVEL_SECONDARY)};
  run([&](VkCommandBuffer commands) {
    pass(commands, 0);
    barrier(commands);
    vkCmdExecuteCommands(commands, 2, secondaries);
    vkCmdFillBuffer(commands, relay.handle, 0, 8, 1);
  });
  EXPECT_THAT(relay.read(), ElementsAre(1, 1, 7, 7));
}

TEST_F(Queue, BeginningAgainForgetsEarlierCommands) {
  VkCommandBuffer commands = passing(0);
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK_VK(vkBeginCommandBuffer(commands, &begin));
  vkCmdFillBuffer(commands, relay.handle, 12, 4, 1);
  CHECK_VK(vkEndCommandBuffer(commands));
  CHECK_VK(wait(submit(commands)));
  EXPECT_THAT(relay.read(), ElementsAre(7, 0, 0, 1));
}

TEST_F(Queue, TimestampsAreOrderedAndTellWhetherTheyAreAvailable) {
  VkQueryPool pool = queryPool(VK_QUERY_TYPE_TIMESTAMP, 3);
  const Buffer copied = buffer(20, 0xff);
  run([&](VkCommandBuffer commands) {
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 1);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 2, copied.handle, 4, 8, VK_QUERY_RESULT_WAIT_BIT);
  });
  std::vector<uint64_t> results(6, 99);
  auto read = [&] {
    return vkGetQueryPoolResults(device, pool, 0, 3, 48, results.data(), 16,
                                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  };
  EXPECT_EQ(read(), VK_NOT_READY);
  EXPECT_THAT(results, ElementsAre(testing::Gt(99), 1, testing::Ge(results[0]), 1, 99, 0));
  EXPECT_THAT(copied.read(), ElementsAre(~0u, uint32_t(results[0]), ~0u, uint32_t(results[2]), ~0u));

  vkResetQueryPool(device, pool, 0, 1);
  run([&](VkCommandBuffer commands) { vkCmdResetQueryPool(commands, pool, 1, 1); });
  EXPECT_EQ(read(), VK_NOT_READY);
  EXPECT_THAT((std::array{results[1], results[3]}), Each(0));
}

TEST_F(Queue, ALossIsReportedOnceAndWakesEveryWaiter) {
  tolerateLoss();
  const Program program = compute("arguments.comp");
  const Buffer tooMany = upload({~0u, 1, 1});
  VkCommandBuffer failing = record([&](VkCommandBuffer commands) {
    bind(commands, program, {relay.address});
    vkCmdDispatchIndirect(commands, tooMany.handle, 0);
    pass(commands, 0);
  });
  VkSemaphore line = timeline();
  VkFence blocked = fence();
  submitBetween(queues[1], {line, 1}, passing(0), {}, blocked);
  auto waiter = std::async(std::launch::async, [&] { return await({line, 1}); });
  EXPECT_THAT(printedBy([&] {
                submitBetween(queues[0], {}, failing, {line, 1});
                EXPECT_EQ(wait(blocked), VK_ERROR_DEVICE_LOST);
                EXPECT_EQ(waiter.get(), VK_ERROR_DEVICE_LOST);
                EXPECT_EQ(vkDeviceWaitIdle(device), VK_ERROR_DEVICE_LOST);
                EXPECT_EQ(vkQueueSubmit(queues[0], 0, nullptr, VK_NULL_HANDLE), VK_ERROR_DEVICE_LOST);
              }),
              IsOneErrorAbout("4294967295x1x1 workgroups"));
  EXPECT_THAT(relay.read(), ElementsAre(7, 0, 0, 0));
}

}  // namespace
}  // namespace rl::test
