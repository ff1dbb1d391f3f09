// For a longer search: --gtest_filter='*Generated*' --gtest_shuffle --gtest_repeat=N
#include "execution/execution.h"
#include "execution/lockstep.h"

namespace rl::test {
namespace {

class Generated : public Execution {
 protected:
  void check(uint32_t count, LockstepOptions options) {
    uint32_t first = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * count : 0;
    options.workgroups = 3;
    options.subgroupSize = rig_.device().subgroupSize();
    for (uint32_t seed = first; seed < first + count && !HasFailure(); ++seed) {
      options.pushed = hash(seed);
      LockstepProgram program = generateLockstepProgram(seed, options);
      SCOPED_TRACE("seed " + std::to_string(seed) + program.glsl);
      rig_.push(options.pushed);
      rig_.bindOutput<uint32_t>(0, program.emitted.size());
      expectEach(run(program.glsl, {kLockstepWorkgroupSize, options.workgroups}),
                 [&](uint32_t id) { return program.emitted[id]; });
    }
  }
};

RL_ON_EACH_TARGET(Generated);

TEST_P(Generated, ControlFlow) { check(15, {}); }
TEST_P(Generated, WithBarriers) { check(10, {.barriers = true}); }
TEST_P(Generated, WithSubgroups) { check(15, {.subgroups = true}); }
TEST_P(Generated, WithSubgroupsAndBarriers) { check(10, {.subgroups = true, .barriers = true}); }

}  // namespace
}  // namespace rl::test
