// Random shaders, against their interpreter. RAYLATHE_TEST_SEEDS=FIRST-LAST tries other seeds.
#include "execution/execution.h"
#include "execution/lockstep.h"
#include "support/seeds.h"

namespace rl::test {
namespace {

class Generated : public Execution {
 protected:
  void check(uint32_t count, LockstepOptions options) {
    options.workgroups = 3;
    options.subgroupSize = rig_.device().subgroupSize();
    forEachSeed(count, [&](uint32_t seed) {
      options.pushed = hash(seed);
      LockstepProgram program = generateLockstepProgram(seed, options);
      SCOPED_TRACE(program.glsl);
      rig_.push(options.pushed);
      rig_.bindOutput<uint32_t>(0, program.emitted.size());
      expectEach(run(program.glsl, {kLockstepWorkgroupSize, options.workgroups}),
                 [&](uint32_t id) { return program.emitted[id]; });
    });
  }
};

RL_ON_EACH_TARGET(Generated);

TEST_P(Generated, ControlFlow) { check(15, {}); }
TEST_P(Generated, WithBarriers) { check(10, {.barriers = true}); }
TEST_P(Generated, WithSubgroups) { check(15, {.subgroups = true}); }
TEST_P(Generated, WithSubgroupsAndBarriers) { check(10, {.subgroups = true, .barriers = true}); }

}  // namespace
}  // namespace rl::test
