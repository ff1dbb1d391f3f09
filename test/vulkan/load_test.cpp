// Long lives and many threads.
#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <latch>
#include <mutex>

#include "vulkan/workloads.h"

namespace rl::test {
namespace {

ptrdiff_t entriesIn(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

// Of mappings with no file, in bytes.
struct Mapped {
  int64_t code = 0, data = 0;
};

Mapped mapped() {
  Mapped total;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find_first_of("/[") != std::string::npos) continue;
    const int64_t size =
        std::stoll(line.substr(line.find('-') + 1), nullptr, 16) - std::stoll(line, nullptr, 16);
    if (line.find(" r-x") != std::string::npos) total.code += size;
    if (line.find(" rw-") != std::string::npos) total.data += size;
  }
  return total;
}

struct Usage {
  ptrdiff_t files = entriesIn("/proc/self/fd");
  Mapped mappings = mapped();
  int64_t heap = int64_t(mallinfo2().uordblks);
};

// The kernel lists a thread for a moment after it has been joined.
bool threadsFallTo(ptrdiff_t count) {
  for (int tries = 0; tries < 5000 && entriesIn("/proc/self/task") > count; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return entriesIn("/proc/self/task") <= count;
}

using Load = OnTheCpu;

TEST_F(Load, CyclesOfInstancesPipelinesAndStructuresLeakNothing) {
  const char* asked = std::getenv("RAYLATHE_TEST_CYCLES");
  const int cycles = asked ? std::stoi(asked) : 6;
  auto cycle = [] { return compilesAndRuns(Tracing()) && compilesAndRuns(Painting()); };
  const ptrdiff_t threads = entriesIn("/proc/self/task");
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(cycle());
  const Usage before;
  for (int i = 0; i < cycles; ++i) ASSERT_TRUE(cycle());
  const Usage after;
  EXPECT_TRUE(threadsFallTo(threads));
  EXPECT_EQ(after.files, before.files);
  if (kIsSanitized) return;
  EXPECT_EQ(after.mappings.code, before.mappings.code);
  // The C library keeps some freed blocks, stacks and arenas, however many cycles there are.
  EXPECT_LT(after.heap - before.heap, 128 << 10);
  EXPECT_LT(after.mappings.data - before.mappings.data, 64 << 20);
}

TEST_F(Load, ADestroyedPipelineGivesItsCodeBack) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer maps memory of its own";
  const int64_t before = mapped().code;
  const Program program = compute("count.comp");
  EXPECT_GT(mapped().code, before);
  destroy(program.pipeline);
  EXPECT_EQ(mapped().code, before);
}

TEST_F(Load, AModulePastTheLargestSizeIsRefused) {
  VkPipelineShaderStageCreateInfo shader = stage("count.comp");
  shader.module = module(Words((16 << 20) + 1));
  EXPECT_THAT(printedBy([&] { EXPECT_THROW(computePipeline(shader, pipelineLayout()), std::runtime_error); }),
              IsOneErrorAbout("has 67108868 bytes, and the limit is 67108864"));
}

TEST_F(Load, ManyThreadsCompileAndSubmitOnOneDevice) {
  constexpr uint32_t kThreads = 12, kRounds = 20;
  VkPipelineCache cache =
      make(vkCreatePipelineCache, vkDestroyPipelineCache, {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
  VkPipelineLayout layout = pipelineLayout();
  const VkPipelineShaderStageCreateInfo shader = stage("count.comp");
  std::array<std::mutex, 2> queueLocks;
  std::latch start(kThreads);
  // Two threads ask for each width.
  auto widthOf = [](uint32_t thread) { return 1 + thread / 2; };
  auto work = [&](uint32_t thread, VkCommandPool pool, VkFence done, VkDeviceAddress counts) {
    const uint32_t size[] = {widthOf(thread), 1};
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
    const VkSpecializationInfo constants{2, entries, sizeof size, size};
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, shader,
                                     layout};
    info.stage.pSpecializationInfo = &constants;
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                          VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const VkCommandBufferBeginInfo beginning{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    start.arrive_and_wait();
    for (uint32_t round = 0; round < kRounds; ++round) {
      Program program{.layout = layout};
      CHECK_VK(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &program.pipeline));
      VkCommandBuffer commands;
      CHECK_VK(vkAllocateCommandBuffers(device, &one, &commands));
      CHECK_VK(vkBeginCommandBuffer(commands, &beginning));
      bind(commands, program, {counts});
      vkCmdDispatch(commands, 100, 1, 1);
      CHECK_VK(vkEndCommandBuffer(commands));
      const VkSubmitInfo submission{
          .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
      {
        const std::scoped_lock lock(queueLocks[thread % 2]);
        CHECK_VK(vkQueueSubmit(queues[thread % 2], 1, &submission, done));
      }
      CHECK_VK(wait(done));
      CHECK_VK(vkResetFences(device, 1, &done));
      vkDestroyPipeline(device, program.pipeline, nullptr);
    }
  };
  std::vector<Buffer> counts;
  std::vector<std::future<void>> threads;
  for (uint32_t i = 0; i < kThreads; ++i) {
    counts.push_back(zeros(100 * widthOf(i)));
    VkCommandPool pool =
        make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    threads.push_back(std::async(std::launch::async, work, i, pool, fence(), counts[i].address));
  }
  for (uint32_t i = 0; i < kThreads; ++i) {
    threads[i].get();
    EXPECT_THAT(counts[i].read(), Each(kRounds));
  }
}

TEST_F(Load, ManyDevicesCompileTraceAndDrawAtOnce) {
  std::array<Tracing, 3> tracers;
  std::array<Painting, 3> painters;
  std::vector<std::future<bool>> threads;
  auto start = [&](auto& workloads) {
    for (auto& workload : workloads)
      threads.push_back(std::async(std::launch::async, [&workload] { return compilesAndRuns(workload); }));
  };
  start(tracers);
  start(painters);
  for (std::future<bool>& thread : threads) EXPECT_TRUE(thread.get());
}

}  // namespace
}  // namespace rl::test
