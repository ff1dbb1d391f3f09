// Every way of running a random shader gives the same bits. RAYLATHE_TEST_SEEDS=FIRST-LAST tries other seeds.
#include <gtest/gtest.h>

#include <set>

#include "cpu/cpu_device.h"
#include "queries/brute_force_traversal.h"
#include "queries/generator.h"
#include "runtime/settings.h"
#include "support/rig.h"
#include "support/seeds.h"

namespace rl::test {
namespace {

using Words = std::vector<uint32_t>;

class Experiment {
 public:
  Experiment(uint32_t seed, unsigned features, uint32_t workgroups = 5)
      : shader_(generateShader(seed, features)),
        spirv_(compileGlsl(shader_.glsl)),
        scene_(generateScene(seed)),
        workgroups_(workgroups) {
    for (uint32_t i = 0; i < 64; ++i) inputs_.push_back((seed + i) * 2654435761u >> i % 30);
  }

  Words run(const cpu::Machine& machine, unsigned threads) const {
    Rig rig(valueOf(cpu::createDevice({.machine = machine, .checksEachPass = true}, threads)));
    return run(rig, rig.build(scene_));
  }

  Words run(Target target, unsigned threads) const {
    Rig rig(valueOf(openDevice({target, threads, /*checksEachPass=*/true})));
    return run(rig, rig.build(scene_));
  }

  Words runUnsplit() const {
    TracedScene traced(scene_);
    Rig rig(valueOf(cpu::createDevice(
        {.machine = cpu::machineFor(Target::Scalar), .beforeSplit = traverseByBruteForce}, 1)));
    return run(rig, {reinterpret_cast<uint64_t>(&traced)});
  }

  testing::AssertionResult agree(const Words& expected, const Words& actual) const {
    auto [wanted, got] = std::ranges::mismatch(expected, actual);
    if (wanted == expected.end()) return testing::AssertionSuccess();
    size_t index = wanted - expected.begin();
    return testing::AssertionFailure()
           << "word " << index % kWordsPerInvocation << " of invocation " << index / kWordsPerInvocation
           << " is " << *got << ", not " << *wanted << ", in\n"
           << shader_.glsl;
  }

 private:
  Words run(Rig& rig, abi::StructureDescriptor structure) const {
    size_t invocations = workgroups_ * shader_.workgroupSize;
    rig.bind(0, structure);
    rig.bindInput(1, inputs_);
    std::span outputs = rig.bindOutput<uint32_t>(2, invocations * kWordsPerInvocation);
    rig.dispatch(*rig.compile(spirv_), {workgroups_, 1, 1});
    EXPECT_GT(std::set(outputs.begin(), outputs.end()).size(), invocations / 2)
        << "the shader wrote too little";
    return {outputs.begin(), outputs.end()};
  }

  GeneratedShader shader_;
  Spirv spirv_;
  Scene scene_;
  Words inputs_;
  uint32_t workgroups_;
};

void expectWidthsToAgree(uint32_t seeds, unsigned features) {
  forEachSeed(seeds, [&](uint32_t seed) {
    Experiment experiment(seed, features);
    Words expected = experiment.run(Target::Scalar, 1);
    for (unsigned lanes : {8, 16})
      EXPECT_TRUE(experiment.agree(expected, experiment.run(hostWith(lanes), 1))) << "at width " << lanes;
  });
}

constexpr unsigned kAnyQueries = kQueries | kExactTraversal;

TEST(EachWidthAgreesWithOne, OnControlFlow) { expectWidthsToAgree(8, 0); }
TEST(EachWidthAgreesWithOne, OnSubgroups) { expectWidthsToAgree(6, kSubgroups); }
TEST(EachWidthAgreesWithOne, OnQueries) { expectWidthsToAgree(4, kAnyQueries); }
TEST(EachWidthAgreesWithOne, OnQueriesAndSubgroups) { expectWidthsToAgree(4, kAnyQueries | kSubgroups); }
TEST(EachWidthAgreesWithOne, OnQueriesAndBarriers) { expectWidthsToAgree(2, kAnyQueries | kBarriers); }
TEST(EachWidthAgreesWithOne, OnEverything) { expectWidthsToAgree(2, kAnyQueries | kSubgroups | kBarriers); }

// Enough workgroups that each worker uses its invocations' memory several times.
TEST(GeneratedShaders, GiveTheSameOnAnyNumberOfThreads) {
  forEachSeed(4, [](uint32_t seed) {
    Experiment experiment(seed, kAnyQueries | (seed & 1 ? kSubgroups : 0u) | (seed & 2 ? kBarriers : 0u),
                          300);
    EXPECT_TRUE(
        experiment.agree(experiment.run(Target::Host, 1), experiment.run(Target::Host, 2 + seed % 6)));
  });
}

TEST(GeneratedShaders, GiveTheSameWhetherOrNotMemoryIsShared) {
  forEachSeed(6, [](uint32_t seed) {
    unsigned features = seed % 2 ? kAnyQueries : kManyArrays;
    Experiment shared(seed, features), apart(seed, features | kNoSharing);
    EXPECT_TRUE(shared.agree(apart.run(Target::Scalar, 1), shared.run(Target::Scalar, 1)));
  });
}

using GeneratedQueries = testing::TestWithParam<Target>;

TEST_P(GeneratedQueries, GiveTheSameSplitAndUnsplit) {
  forEachSeed(4, [](uint32_t seed) {
    Experiment experiment(seed, kQueries);
    EXPECT_TRUE(experiment.agree(experiment.runUnsplit(), experiment.run(GetParam(), 2)));
  });
}

RL_ON_EACH_TARGET(GeneratedQueries);

}  // namespace
}  // namespace rl::test
