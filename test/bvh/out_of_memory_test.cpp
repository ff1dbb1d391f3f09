// Each allocation of a build or an update fails in turn.
#include <gtest/gtest.h>

#include "bvh/tracer.h"
#include "support/failing_allocation.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

// Enough for the steps that a large build takes.
constexpr uint32_t kCount = 3000;

class OutOfMemory : public testing::Test {
 protected:
  // Runs `work` until it succeeds, and `check` after each failure.
  static void failEachAllocation(const std::function<Status()>& work, const std::function<void()>& check) {
    for (uint64_t number = 1;; ++number) {
      FailingAllocation failing(number);
      const Status status = work();
      if (!failing.cancel()) {
        EXPECT_TRUE(status);
        EXPECT_GT(number, 3);
        return;
      }
      SCOPED_TRACE(number);
      ASSERT_FALSE(status);
      EXPECT_EQ(status.error().kind, ErrorKind::OutOfMemory);
      check();
    }
  }

  void failEachAllocationOfBuild(const bvh::BuildInput& input, GuardedMemory& storage,
                                 const std::function<void()>& check) {
    const GuardedMemory whole = storage;
    GuardedMemory scratch(bvh::sizesOf(input).buildScratch);
    failEachAllocation([&] { return bvh::build(input, storage.bytes(), scratch.bytes(), pool_); }, check);
    EXPECT_TRUE(areIdentical(storage, whole));
  }

  WorkerPool pool_{1};
  SceneGenerator random_{1};
  const std::vector<Query> queries_ = randomQueries(1, 20);
  const std::vector<Outcome> misses_{queries_.size()};
};

TEST_F(OutOfMemory, LeavesABottomLevelEmpty) {
  for (const Mesh& mesh : {Mesh{random_.looseTriangles(kCount)}, Mesh{random_.boxes(kCount)}}) {
    const Scene scene{{mesh}};
    BuiltScene built(scene);
    ASSERT_NE(trace(built.address(), queries_), misses_);
    failEachAllocationOfBuild(inputOf(mesh), built.bottoms[0], [&] {
      const GuardedMemory newTop = buildStructure(inputOf(built.instancesOf(scene)), pool_);
      EXPECT_EQ(trace(built.address(), queries_), misses_);
      EXPECT_EQ(trace(newTop.address(), queries_), misses_);
    });
  }
}

TEST_F(OutOfMemory, LeavesATopLevelEmpty) {
  Scene scene{{{wallAt(0)}}, std::vector<Placement>(kCount)};
  for (Placement& instance : scene.instances) instance.transform = random_.transform();
  BuiltScene built(scene);
  ASSERT_NE(trace(built.address(), queries_), misses_);
  const std::vector<bvh::Instance> instances = built.instancesOf(scene);
  failEachAllocationOfBuild(inputOf(instances), built.top, [&] {
    EXPECT_EQ(trace(built.address(), queries_), misses_);
    EXPECT_EQ(bvh::referenceCount(built.top.data()), 0);
  });
}

TEST_F(OutOfMemory, LetsAnUpdateBeRepeated) {
  const Mesh before{random_.looseTriangles(kCount)}, after{random_.looseTriangles(kCount)};
  const bvh::BuildInput input = inputOf(after, bvh::kBuildAllowUpdate);
  const GuardedMemory built = buildStructure(inputOf(before, bvh::kBuildAllowUpdate), pool_);
  GuardedMemory expected = built, updated = built, scratch(bvh::sizesOf(input).updateScratch);
  updateStructure(input, expected, expected, pool_);
  failEachAllocation(
      [&] { return bvh::update(input, updated.data(), updated.bytes(), scratch.bytes(), pool_); },
      [&] {
        updateStructure(input, updated, updated, pool_);
        EXPECT_TRUE(areIdentical(updated, expected));
        updated = built;
      });
}

}  // namespace
}  // namespace rl::test
