#include "cpu/scheduler/launch_history.h"

#include <gtest/gtest.h>

namespace rl::cpu {
namespace {

TEST(LaunchHistory, ExpectsOnlyLaunchesNoLargerThanABriefOneToBeBrief) {
  LaunchHistory history;
  EXPECT_FALSE(history.expectsBrief(1));
  history.note(4, {}, kBrief / 2);
  history.note(2, kBrief / 2, {});
  EXPECT_TRUE(history.expectsBrief(4));
  EXPECT_FALSE(history.expectsBrief(5));
}

TEST(LaunchHistory, CountsTheTimeBeforeAndAfterOtherThreadsJoin) {
  LaunchHistory history;
  history.note(4, {}, kBrief / 2);
  history.note(4, kBrief / 2, kBrief / 2);
  EXPECT_FALSE(history.expectsBrief(4));
}

// One thread may take all of a small launch before the first of its rays proves slow.
TEST(LaunchHistory, StopsGuessingForAsLongAsAWrongGuessTook) {
  LaunchHistory history;
  history.note(4, {}, kBrief / 2);
  history.note(4, 50 * kBrief, {});
  for (int launch = 0; launch <= 50; ++launch) {
    ASSERT_FALSE(history.expectsBrief(4)) << launch;
    history.note(4, {}, kBrief / 2);
  }
  EXPECT_TRUE(history.expectsBrief(4));
}

}  // namespace
}  // namespace rl::cpu
