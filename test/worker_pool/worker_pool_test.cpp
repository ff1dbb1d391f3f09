#include "support/worker_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <new>

namespace rl {
namespace {

TEST(WorkerPool, NestedWorkFromSeveralThreadsVisitsEachIndexOnce) {
  constexpr size_t kCallers = 3, kRows = 20, kColumns = 50;
  WorkerPool pool(4);
  std::vector<int> visits(kCallers * kRows * kColumns);
  {
    std::vector<std::jthread> callers;
    callers.reserve(kCallers);
    for (size_t caller = 0; caller < kCallers; ++caller)
      callers.emplace_back([&, caller] {
        pool.forEach(kRows, [&](size_t row) {
          pool.forEach(kColumns,
                       [&](size_t column) { ++visits[(caller * kRows + row) * kColumns + column]; });
        });
      });
  }
  EXPECT_EQ(visits, std::vector(visits.size(), 1));
}

TEST(WorkerPool, AnExceptionOnAnyThreadReachesTheCaller) {
  WorkerPool pool(2);
  const std::thread::id caller = std::this_thread::get_id();
  for (bool isOnCaller : {false, true}) {
    std::latch bothBegun(2);
    std::atomic<int> finished = 0;
    auto work = [&] {
      bothBegun.arrive_and_wait();
      if ((std::this_thread::get_id() == caller) == isOnCaller) throw std::bad_alloc();
      ++finished;
    };
    EXPECT_THROW(pool.share(2, work), std::bad_alloc);
    EXPECT_EQ(finished, 1);
  }
}

}  // namespace
}  // namespace rl
