// Failed allocations give Vulkan's results for them, and leave the device usable.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "vulkan/workloads.h"

namespace {

// This thread's allocation of that number fails, in the driver too. Zero is for none.
thread_local uint64_t failingAllocation = 0;

}  // namespace

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
// NOLINTNEXTLINE(misc-new-delete-overloads): the usual `delete` frees.
void* operator new(size_t size) {
  const bool fails = failingAllocation == 1;
  if (failingAllocation) --failingAllocation;
  void* block = fails ? nullptr : std::malloc(size);
  if (!block) throw std::bad_alloc();
  return block;
}
#endif

namespace rl::test {
namespace {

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
    failingAllocation = 0;
    EXPECT_THAT(error.what(), testing::ContainsRegex("gave -[12]$"));
    return true;
  } catch (const std::bad_alloc&) {
    return true;
  }
}

// Runs `action` with its first allocation failing, then its second, and so on. Gives the number of failures.
int failEachAllocation(const std::function<void()>& action) {
  int failures = 0;
  for (uint64_t number = 1;; ++number) {
    failingAllocation = number;
    failures += runsOutOfMemory(action);
    if (std::exchange(failingAllocation, 0)) return failures;
  }
}

class OutOfMemory : public OnTheCpu {
 protected:
  void SetUp() override {
    if (kIsSanitized) GTEST_SKIP() << "a sanitizer has its own allocator";
    OnTheCpu::SetUp();
  }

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

TEST_F(OutOfMemory, WhileADeviceIsCreated) {
  printedBy([&] { EXPECT_GT(failEachAllocation([&] { createAndDestroyADevice(); }), 5); });
}

TEST_F(OutOfMemory, ForTheStacksOfADevicesThreads) {
  setenv("RAYLATHE_THREADS", "64", 1);
  printedBy([&] {
    for (uint64_t room : {0, 30 << 20, 100 << 20}) {
      const MemoryCap cap(room);
      runsOutOfMemory([&] { EXPECT_TRUE(compilesAndRuns(Painting())); });
    }
  });
  unsetenv("RAYLATHE_THREADS");
  EXPECT_TRUE(compilesAndRuns(Painting()));
}

TEST_F(OutOfMemory, ForTheCompiler) {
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
  // These fall in the front end and the passes. Not all of LLVM's code generator can be unwound.
  printedBy([&] {
    for (uint64_t number = 1; number < 1500; number += 19) {
      failingAllocation = number;
      runsOutOfMemory([&] { compute("count.comp"); });
      EXPECT_EQ(std::exchange(failingAllocation, 0), 0u);
    }
  });
  EXPECT_TRUE(compilesAndRuns(Tracing()));
}

}  // namespace
}  // namespace rl::test
