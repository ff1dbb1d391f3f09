// Failed allocations give Vulkan's results for them, and leave the device usable.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <numeric>
#include <thread>

#include "support/failing_allocation.h"
#include "vulkan/checking.h"
#include "vulkan/presenter.h"
#include "vulkan/workloads.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#endif

namespace rl::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Lets the process map only so much more, as `ulimit -v` does.
class MemoryCap {
 public:
  explicit MemoryCap(uint64_t room) {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &usual_);
    const rlimit capped{pages * getpagesize() + room, usual_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
  }
  MemoryCap(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &usual_); }

 private:
  rlimit usual_{};
};

// Any other failure fails the test. The test's own allocations fail too.
bool runsOutOfMemory(const std::function<void()>& action) {
  try {
    action();
    return false;
  } catch (const std::runtime_error& error) {
    const std::string_view text = error.what();
    EXPECT_TRUE(text.ends_with("gave -1") || text.ends_with("gave -2")) << text;
    return true;
  } catch (const std::bad_alloc&) {
    return true;
  }
}

// Runs `action` with its first allocation failing, then its second, and so on. Gives the number of failures.
int failEachAllocation(const std::function<void()>& action) {
  int failures = 0;
  for (uint64_t number = 1;; ++number) {
    FailingAllocation failing(number);
    failures += runsOutOfMemory(action);
    if (!failing.cancel()) return failures;
  }
}

class OutOfMemory : public OnTheCpu {
 protected:
  void createAndDestroyADevice() {
    const std::array<float, 2> priorities{};
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 2, priorities.data()};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
    VkDevice another;
    CHECK_VK(vkCreateDevice(physical, &info, nullptr, &another));
    vkDestroyDevice(another, nullptr);
  }
};

template <class Workload>
void expectWorkToOutliveEachFailure() {
  Workload workload;
  ASSERT_TRUE(compilesAndRuns(workload));
  printedBy([&] { EXPECT_GT(failEachAllocation([&] { EXPECT_TRUE(workload.givesTheRightResult()); }), 50); });
  EXPECT_TRUE(workload.givesTheRightResult());
}

TEST_F(OutOfMemory, InAnyCallThatBuildsOrTraces) { expectWorkToOutliveEachFailure<Tracing>(); }

TEST_F(OutOfMemory, InAnyCallThatDraws) { expectWorkToOutliveEachFailure<Painting>(); }

// Its builds are large enough for several threads.
class Building : public Structures {
 public:
  Building() : Structures(Validation::Off) {}

  void compile() { compileProbe(); }

  bool givesTheRightResult() {
    std::vector<float> cells(50'000);
    std::iota(cells.begin(), cells.end(), 7);
    return probe(topOf(build(kBottom, {triangles(cells)})))[7] == Hit{100};
  }

 private:
  void TestBody() override {}
};

// Queries share a lock with waits.
class Querying : public Painting {
 public:
  bool givesTheRightResult() override {
    VkQueryPool pool = queryPool(VK_QUERY_TYPE_OCCLUSION, 1);
    picture([&](VkCommandBuffer commands) {
      vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
      draw(commands, pipeline_, {{1, 2, 7, 9, kRed}});
      vkCmdEndQuery(commands, pool, 0);
    });
    const Buffer samples = zeros(1);
    run([&](VkCommandBuffer commands) {
      vkCmdCopyQueryPoolResults(commands, pool, 0, 1, samples.handle, 0, 4, 0);
    });
    return samples.read() == Words{42};
  }
};

template <class Workload>
struct WaitingAgain : Workload {
  VkResult wait(VkFence fence, uint64_t nanoseconds) override {
    for (;; ++failedWaits)
      if (VkResult result = Workload::wait(fence, nanoseconds); result != VK_ERROR_OUT_OF_HOST_MEMORY)
        return result;
  }

  int failedWaits = 0;
};

template <class Workload>
std::string printedWhileAQueueOutlivesEachFailure(int leastFailures, uint64_t mostSpared = 1) {
  const Setting threads("RAYLATHE_THREADS", "3");
  WaitingAgain<Workload> workload;
  workload.compile();
  std::string printed = printedBy([&] {
    const FailingOnOtherThreads failing(mostSpared);
    EXPECT_TRUE(workload.givesTheRightResult());
  });
  EXPECT_GE(workload.failedWaits, leastFailures);
  return printed;
}

TEST_F(OutOfMemory, OnAQueueFailsAWaitAndLosesNoWork) {
  printedWhileAQueueOutlivesEachFailure<Counting>(1);
  printedWhileAQueueOutlivesEachFailure<Tracing>(50);
  printedWhileAQueueOutlivesEachFailure<Building>(50);
  printedWhileAQueueOutlivesEachFailure<Painting>(20);
  printedWhileAQueueOutlivesEachFailure<Querying>(20);
}

// More than checking mode allocates under one lock.
constexpr uint64_t kMostSpared = 128;

// Its shader reads through two descriptors that were never written.
class Faulty : public Gpu {
 public:
  Faulty() : Gpu(Validation::Off) { tolerate("Raylathe"); }

  void compile() { program_ = compute("checked.comp", {layout_}); }

  bool givesTheRightResult() {
    const Buffer results = upload(Words{7});
    dispatch(program_, {results.address, 2, 0}, allocateSet(layout_));
    return results.read() == Words{0};
  }

  // Checking mode keeps its books on these calls, and would wait for a queue that held their locks.
  VkResult wait(VkFence fence, uint64_t nanoseconds) override {
    const VkResult result = Gpu::wait(fence, nanoseconds);
    destroy(zeros(1).handle);
    compute("checked.comp", {layout_});
    return result;
  }

 private:
  void TestBody() override {}

  VkDescriptorSetLayout layout_ =
      setLayout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT},
                 {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 3, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}});
  Program program_{};
};

TEST_F(OutOfMemory, InCheckingModeLosesNoWorkAndNoReport) {
  const CheckingMode checking;
  EXPECT_THAT(printedWhileAQueueOutlivesEachFailure<Tracing>(20, kMostSpared), Not(HasSubstr("launch ID")));
  EXPECT_THAT(printedWhileAQueueOutlivesEachFailure<Painting>(10, kMostSpared), Not(HasSubstr("launch ID")));
  EXPECT_THAT(printedWhileAQueueOutlivesEachFailure<Faulty>(10, kMostSpared),
              AllOf(ContainsRegex("checked.comp:9, [^\n]*2 of set 0, binding 0 was never written"),
                    ContainsRegex("checked.comp:10, [^\n]*2 of set 0, binding 1 was never written")));
}

template <class Workload>
struct GivingUp : Workload {
  explicit GivingUp(int patience) : patience(patience) {}

  VkResult wait(VkFence fence, uint64_t nanoseconds) override {
    VkResult result = Workload::wait(fence, nanoseconds);
    while (result == VK_ERROR_OUT_OF_HOST_MEMORY && patience-- > 0)
      result = Workload::wait(fence, nanoseconds);
    return result;
  }

  int patience;
};

TEST_F(OutOfMemory, AProgramMayGiveUpWhileAShaderReportsAFault) {
  const CheckingMode checking;
  const Setting threads("RAYLATHE_THREADS", "1");
  int patience = 0;
  auto attempt = [&] {
    const FailingOnOtherThreads failing(kMostSpared);
    EXPECT_TRUE(compilesAndRuns(GivingUp<Faulty>(patience)));
  };
  printedBy([&] {
    while (runsOutOfMemory(attempt)) patience += 1 + patience / 2;
  });
  EXPECT_GT(patience, 10);
}

// The program frees the structure's memory first, as it must before it destroys its device.
TEST_F(OutOfMemory, AProgramMayGiveUpInTheMiddleOfABuild) {
  const Setting threads("RAYLATHE_THREADS", "1");
  int patience = 0;
  auto attempt = [&] {
    const FailingOnOtherThreads failing;
    EXPECT_TRUE(compilesAndRuns(GivingUp<Building>(patience)));
  };
  printedBy([&] {
    while (runsOutOfMemory(attempt)) patience = 2 * patience + 1;
  });
  EXPECT_GT(patience, 15);
}

// Each worker of its launch maps a few hundred stacks of 1 MiB.
class DeepLaunch : public RayPipeline {
 public:
  static constexpr uint64_t kRoomForOneWorker = 400 << 20;

  DeepLaunch() : RayPipeline(Validation::Off) {
    VkPipeline pipeline = create({stage("call.rgen"), stage("sum.rcall")}, {.hasDynamicStackSize = true});
    const Tables t{.rayGeneration = table(pipeline, {0}), .callable = table(pipeline, {1})};
    commands_ = recordLaunch(pipeline, {sums_.address, 10}, [&](VkCommandBuffer commands) {
      EXT(vkCmdSetRayTracingPipelineStackSizeKHR)(commands, 1 << 20);
      EXT(vkCmdTraceRaysKHR)(commands, &t.rayGeneration, &t.miss, &t.hit, &t.callable, kRays, 1, 1);
    });
  }

  void start() { done_ = submit(commands_); }
  VkResult finish() { return wait(done_); }
  Words sums() const { return sums_.read(); }

  // Starts, and polls for a semaphore that is signalled after the launch.
  VkResult startAndPoll() {
    VkSemaphore after = timeline();
    const uint64_t goal = 1;
    const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .signalSemaphoreValueCount = 1,
                                               .pSignalSemaphoreValues = &goal};
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = &values,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &after};
    start();
    VkResult result = vkQueueSubmit(queues[0], 1, &info, VK_NULL_HANDLE);
    for (uint64_t value = 0; result == VK_SUCCESS && value < goal; std::this_thread::yield())
      result = vkGetSemaphoreCounterValue(device, after, &value);
    return result;
  }

  void createSwapchain() {
    const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VkSurfaceKHR surface;
    CHECK_VK(vkCreateHeadlessSurfaceEXT(instance, &info, nullptr, &surface));
    atEnd(surface, [=, this] { vkDestroySurfaceKHR(instance, surface, nullptr); });
    swapchain_ = make(vkCreateSwapchainKHR, vkDestroySwapchainKHR, Presenter::describe(surface, {8, 8}));
  }

  void present() {
    uint32_t index;
    CHECK_VK(vkAcquireNextImageKHR(device, swapchain_, 0, VK_NULL_HANDLE, fence(), &index));
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain_,
                                .pImageIndices = &index};
    CHECK_VK(vkQueuePresentKHR(queues[0], &info));
  }

  void destroySwapchain() { destroy(swapchain_); }

 private:
  static constexpr uint32_t kRays = 100'000;

  void TestBody() override {}

  Buffer sums_ = zeros(kRays);
  VkCommandBuffer commands_;
  VkFence done_ = VK_NULL_HANDLE;
  VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
};

TEST_F(OutOfMemory, ForALaunchFailsEachWaitUntilOneWorkerHasRoom) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer ends the process when it cannot map memory";
  const Setting threads("RAYLATHE_THREADS", "3");
  DeepLaunch launch;
  {
    const MemoryCap cap(1 << 20);
    launch.start();
    for (int i = 0; i < 3; ++i)
      EXPECT_THAT(printedBy([&] { EXPECT_EQ(launch.finish(), VK_ERROR_OUT_OF_HOST_MEMORY); }),
                  IsOneErrorAbout("out of memory"));
  }
  EXPECT_THAT(launch.sums(), Each(0));
  const MemoryCap cap(DeepLaunch::kRoomForOneWorker);
  CHECK_VK(launch.finish());
  EXPECT_THAT(launch.sums(), Each(55));
}

TEST_F(OutOfMemory, ForALaunchEndsAProgramsPolling) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer ends the process when it cannot map memory";
  DeepLaunch launch;
  printedBy([&] {
    const MemoryCap cap(1 << 20);
    EXPECT_EQ(launch.startAndPoll(), VK_ERROR_OUT_OF_HOST_MEMORY);
  });
  CHECK_VK(launch.finish());
  EXPECT_THAT(launch.sums(), Each(55));
}

TEST_F(OutOfMemory, ASwapchainThatIsDestroyedBehindPausedWorkDoesNotResumeIt) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer ends the process when it cannot map memory";
  DeepLaunch launch;
  launch.createSwapchain();
  printedBy([&] {
    const MemoryCap cap(1 << 20);
    launch.start();
    launch.present();
    EXPECT_EQ(launch.finish(), VK_ERROR_OUT_OF_HOST_MEMORY);
  });
  EXPECT_THAT(printedBy([&] { launch.destroySwapchain(); }), IsOneErrorAbout("out of memory"));
  EXPECT_EQ(launch.finish(), VK_ERROR_DEVICE_LOST);
  EXPECT_THAT(launch.sums(), Each(0));
}

TEST_F(OutOfMemory, AProgramMayGiveUpAndDestroyItsDevice) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer ends the process when it cannot map memory";
  std::optional<DeepLaunch> launch(std::in_place);
  const MemoryCap cap(1 << 20);
  launch->start();
  printedBy([&] {
    EXPECT_EQ(launch->finish(), VK_ERROR_OUT_OF_HOST_MEMORY);
    launch.reset();
  });
}

TEST_F(OutOfMemory, DestroyingAPipelineNeedsNone) {
  const Program program = compute("count.comp");
  FailingAllocation failing(1);
  destroy(program.pipeline);
  EXPECT_FALSE(failing.cancel());
}

TEST_F(OutOfMemory, WhileADeviceIsCreated) {
  printedBy([&] { EXPECT_GT(failEachAllocation([&] { createAndDestroyADevice(); }), 5); });
}

TEST_F(OutOfMemory, ForTheStacksOfADevicesThreads) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer ends the process when it cannot map memory";
  printedBy([&] {
    const Setting threads("RAYLATHE_THREADS", "64");
    for (uint64_t room : {0, 30 << 20, 100 << 20}) {
      const MemoryCap cap(room);
      runsOutOfMemory([&] { EXPECT_TRUE(compilesAndRuns(Painting())); });
    }
  });
  EXPECT_TRUE(compilesAndRuns(Painting()));
}

TEST_F(OutOfMemory, ForTheCompiler) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer ends the process when it cannot map memory";
  Tracing tracing;
  printedBy([&] {
    for (uint64_t room = 0;; room = 2 * room + 4096) {
      const MemoryCap cap(room);
      if (runsOutOfMemory([&] { tracing.compile(); })) continue;
      EXPECT_GT(room, 0u);
      break;
    }
  });
  EXPECT_TRUE(tracing.givesTheRightResult());
}

TEST_F(OutOfMemory, InsideTheCompiler) {
#if __has_feature(address_sanitizer)
  const __lsan::ScopedDisabler mayLeak;  // a compilation that was cut short cannot be destroyed
#endif
  // These fall in the front end and the passes. Not all of LLVM's code generator can be unwound.
  printedBy([&] {
    for (uint64_t number = 1; number < 1500; number += 19) {
      FailingAllocation failing(number);
      runsOutOfMemory([&] { compute("count.comp"); });
      EXPECT_TRUE(failing.cancel());
    }
  });
  EXPECT_TRUE(compilesAndRuns(Tracing()));
}

}  // namespace
}  // namespace rl::test
