// The bookkeeping of checking mode.
#include <gtest/gtest.h>

#include "debug/live_objects.h"
#include "support/failing_allocation.h"

namespace rl::test {
namespace {

using debug::LiveObjects;

TEST(LiveObjects, AnAccessMustLieWithinOneBuffer) {
  LiveObjects objects;
  LiveObjects::Life large = objects.addBuffer({1000, 100});
  const LiveObjects::Life inner = objects.addBuffer({1010, 10}), next = objects.addBuffer({1100, 8});
  EXPECT_TRUE(objects.buffers()->find({1015, 85}));
  EXPECT_FALSE(objects.buffers()->find({1015, 86}));
  EXPECT_FALSE(objects.buffers()->find({999, 2}));
  EXPECT_FALSE(objects.buffers()->find({1100, UINT64_MAX}));
  large.reset();
  EXPECT_TRUE(objects.buffers()->find({1015, 5}));
  EXPECT_FALSE(objects.buffers()->find({1015, 6}));
}

TEST(LiveObjects, AnObjectThatMemoryRunsOutForIsNotLive) {
  for (uint64_t number = 1;; ++number) {
    LiveObjects objects;
    FailingAllocation failing(number);
    try {
      const LiveObjects::Life buffer = objects.addBuffer({256, 256}), structure = objects.addStructure(256);
      EXPECT_FALSE(failing.cancel());
      EXPECT_GT(number, 2);
      return;
    } catch (const std::bad_alloc&) {
      EXPECT_FALSE(objects.buffers()->find({256, 1}));
      EXPECT_NE(objects.faultOfStructure(256), "was never built");
    }
  }
}

}  // namespace
}  // namespace rl::test
