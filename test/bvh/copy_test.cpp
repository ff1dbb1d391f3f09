// Cloning, compaction and serialisation.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using testing::HasSubstr;

constexpr bvh::Version kVersion{{1, 2, 3}, {4, 5, 6}};

void destroy(GuardedMemory& memory) { std::ranges::fill(memory.bytes(), std::byte{0xee}); }

GuardedMemory compacted(GuardedMemory& source) {
  GuardedMemory copy(bvh::currentSize(source.data()));
  require(bvh::copy(source.data(), copy.bytes()));
  copy.checkGuard();
  destroy(source);
  return copy;
}

GuardedMemory serialised(GuardedMemory& source) {
  GuardedMemory data(bvh::serialisedSize(source.data()));
  bvh::serialise(source.data(), kVersion, data.data());
  data.checkGuard();
  destroy(source);
  return data;
}

// The 64-bit words after the version: serialised size, restored size, number of references, references.
uint64_t& word(GuardedMemory& data, size_t index) {
  return reinterpret_cast<uint64_t*>(data.data() + 32)[index];
}

TEST(Copy, WorksAloneInTheSizeReported) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Scene scene = SceneGenerator(seed).scene();
    BuiltScene built(scene), original(scene);
    for (GuardedMemory& bottom : built.bottoms) bottom = compacted(bottom);
    WorkerPool pool(1);
    built.top = buildStructure(inputOf(built.instancesOf(scene)), pool);
    GuardedMemory top = compacted(built.top);
    std::vector<Query> queries = randomQueries(seed, 200);
    EXPECT_EQ(trace(top.address(), queries), trace(original.address(), queries));
  }
}

TEST(Copy, RefusesTooLittleRoom) {
  BuiltScene built({{{wallAt(1)}}});
  GuardedMemory small(bvh::currentSize(built.top.data()) - 1);
  EXPECT_FALSE(bvh::copy(built.top.data(), small.bytes()));
}

TEST(Serialise, WritesVulkansHeader) {
  BuiltScene built({{{wallAt(1)}, {wallAt(2)}}, {{1}, {kNoMesh}, {0}}});
  size_t size = bvh::currentSize(built.top.data());
  GuardedMemory top = serialised(built.top), bottom = serialised(built.bottoms[0]);
  EXPECT_EQ(std::memcmp(top.data(), kVersion.driver.data(), 16), 0);
  EXPECT_EQ(std::memcmp(top.data() + 16, kVersion.compatibility.data(), 16), 0);
  EXPECT_THAT(std::span(&word(top, 0), 6),
              testing::ElementsAre(top.bytes().size(), size, 3, built.bottoms[1].address(), 0,
                                   built.bottoms[0].address()));
  EXPECT_EQ(word(bottom, 2), 0);
}

TEST(Serialise, RestoresElsewhereAndFollowsPatchedReferences) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Scene scene = SceneGenerator(seed).scene();
    BuiltScene built(scene);
    std::vector<Query> queries = randomQueries(seed, 200);
    std::vector<Outcome> expected = trace(built.address(), queries);

    std::vector<GuardedMemory> data, restored;
    data.push_back(serialised(built.top));
    for (GuardedMemory& bottom : built.bottoms) data.push_back(serialised(bottom));
    restored.reserve(data.size());
    for (GuardedMemory& each : data) restored.emplace_back(word(each, 1));
    for (size_t i = 0; i < scene.instances.size(); ++i)
      if (scene.instances[i].mesh != kNoMesh)
        word(data[0], 3 + i) = restored[1 + scene.instances[i].mesh].address();
    for (size_t i = 0; i < data.size(); ++i) {
      require(bvh::deserialise(data[i].data(), kVersion, restored[i].bytes()));
      restored[i].checkGuard();
    }
    EXPECT_EQ(trace(restored[0].address(), queries), expected);
  }
}

TEST(Serialise, HidesAnInstanceWhoseReferenceWasCleared) {
  BuiltScene built({{{wallAt(1)}}});
  GuardedMemory data = serialised(built.top);
  word(data, 3) = 0;
  require(bvh::deserialise(data.data(), kVersion, built.top.bytes()));
  EXPECT_EQ(traceOne(built, {rayAlongZ()}), Outcome{});
}

TEST(Serialise, RefusesForeignAndDamagedData) {
  BuiltScene built({{{wallAt(1)}}});
  GuardedMemory data = serialised(built.top);
  bvh::Version other{kVersion.driver, {9}};
  EXPECT_TRUE(bvh::isCompatible(data.data(), kVersion));
  EXPECT_FALSE(bvh::isCompatible(data.data(), other));
  EXPECT_THAT(bvh::deserialise(data.data(), other, built.top.bytes()).error().message,
              HasSubstr("another driver"));
  word(data, 2) = 1000;
  EXPECT_THAT(bvh::deserialise(data.data(), kVersion, built.top.bytes()).error().message,
              HasSubstr("damaged"));
}

}  // namespace
}  // namespace rl::test
