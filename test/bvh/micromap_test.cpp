// Opacity micromaps, against Vulkan's tables and a subdivision that makes every microtriangle.
#include "bvh/micromap.h"

#include <gmock/gmock.h>

#include <random>

#include "bvh/tracer.h"
#include "support/pages.h"

namespace rl::test {
namespace {

using testing::HasSubstr;
using Uv = std::array<float, 2>;
using States = std::vector<uint32_t>;

enum class Seen { Nothing, Candidate, Opaque };

// Appends the centre of each microtriangle, in the order of Vulkan's curve.
void subdivide(Uv a, Uv b, Uv c, uint32_t level, std::vector<Uv>& centres) {
  if (level == 0) return centres.push_back({(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3});
  auto middle = [](Uv p, Uv q) { return Uv{(p[0] + q[0]) / 2, (p[1] + q[1]) / 2}; };
  Uv ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
  subdivide(a, ab, ca, level - 1, centres);
  subdivide(ca, bc, ab, level - 1, centres);
  subdivide(ab, b, bc, level - 1, centres);
  subdivide(bc, ca, c, level - 1, centres);
}

std::vector<Uv> centresAt(uint32_t level) {
  std::vector<Uv> centres;
  subdivide({0, 0}, {1, 0}, {0, 1}, level, centres);
  return centres;
}

class Micromaps : public testing::Test {
 protected:
  void addEntry(uint16_t level, uint16_t bits, const States& states) {
    entries.push_back({uint32_t(packed.size()), level, bits});
    packed.resize(packed.size() + bvh::stateBytesOf(level, bits));
    for (size_t i = 0; i < states.size(); ++i)
      packed[entries.back().offset + i * bits / 8] |= states[i] << i * bits % 8;
  }

  bvh::MicromapInput micromapInput() const {
    return {entries.size(), packed.size(), entries.data(), sizeof entries[0], packed.data()};
  }

  // Triangle i lies at z = 1, and x - 2i and y are its barycentrics.
  bvh::BuildInput input(std::vector<int32_t> ofTriangles, uint32_t geometryFlags = 0, uint32_t flags = 0) {
    micromap = GuardedMemory(bvh::micromapSizeFor(micromapInput()));
    require(bvh::buildMicromap(micromapInput(), micromap.bytes()));
    micromap.checkGuard();
    indices = std::move(ofTriangles);
    mesh = {{.flags = geometryFlags}};
    for (size_t i = 0; i < indices.size(); ++i) {
      float x = 2.f * float(i);
      mesh[0].addTriangle({x, 0, 1}, {x + 1, 0, 1}, {x, 1, 1});
    }
    bvh::BuildInput result = inputOf(mesh, flags);
    result.geometries[0].micromap = {
        micromap.data(), indices.data(), bvh::IndexType::Uint32, sizeof indices[0], 0, packed.size()};
    return result;
  }

  // The structure must do without the micromap.
  void build(const bvh::BuildInput& from) {
    bottom = buildStructure(from, pool);
    std::ranges::fill(micromap.bytes(), std::byte{0xff});
  }

  Status tryToBuild(const bvh::BuildInput& from) {
    bottom = GuardedMemory(bvh::sizesOf(from).storage);
    GuardedMemory scratch(bvh::sizesOf(from).buildScratch);
    Status status = bvh::build(from, bottom.bytes(), scratch.bytes(), pool);
    bottom.checkGuard();
    return status;
  }

  // The rays share an origin, so that many of them form packets.
  std::vector<Seen> look(const std::vector<Uv>& targets, uint32_t rayFlags = 0, uint32_t instanceFlags = 0) {
    Scene scene{.instances = {{.flags = instanceFlags}}};
    GuardedMemory top =
        buildStructure(inputOf(placeInstances(scene, [&](uint32_t) { return bottom.address(); })), pool);
    std::vector<Query> queries;
    queries.reserve(targets.size());
    for (auto [x, y] : targets) queries.push_back({rayFrom({0, 0, 0}, {x, y, 1}), rayFlags});
    std::vector<Seen> seen;
    for (const Outcome& outcome : trace(top.address(), queries))
      seen.push_back(outcome.committed ? Seen::Opaque : Seen(outcome.candidates.size()));
    return seen;
  }

  WorkerPool pool{1};
  std::vector<abi::MicromapEntry> entries;
  std::vector<uint8_t> packed;
  std::vector<int32_t> indices;
  Mesh mesh;
  GuardedMemory micromap, bottom;
};

using enum Seen;
using Sights = std::vector<Seen>;

TEST_F(Micromaps, EachMicrotriangleHasItsOwnState) {
  std::mt19937 random(1);
  for (uint16_t level : {0, 1, 2, 3, 6}) {
    for (uint16_t bits : {1, 2}) {
      States states(1 << 2 * level);
      Sights expected;
      for (uint32_t& state : states) {
        state = random() % (1 << bits);
        expected.push_back(std::array{Nothing, Opaque, Candidate, Candidate}[state]);
      }
      addEntry(level, bits, states);
      build(input({int32_t(entries.size() - 1)}));
      EXPECT_EQ(look(centresAt(level)), expected) << level << ' ' << bits;
    }
  }
}

TEST_F(Micromaps, NeighbouringRaysMayMeetOtherLevelsAndFormats) {
  std::mt19937 random(2);
  std::vector<int32_t> ofTriangles;
  std::vector<std::pair<Uv, Seen>> cases;
  for (uint16_t level = 0; level < 6; ++level) {
    const uint16_t bits = 1 + level % 2;
    States states;
    for (auto [u, v] : centresAt(level)) {
      states.push_back(random() % (1 << bits));
      cases.emplace_back(Uv{u + 2.f * level, v},
                         std::array{Nothing, Opaque, Candidate, Candidate}[states.back()]);
    }
    addEntry(level, bits, states);
    ofTriangles.push_back(level);
  }
  build(input(ofTriangles));
  std::ranges::shuffle(cases, random);
  std::vector<Uv> targets;
  Sights expected;
  for (auto [target, seen] : cases) targets.push_back(target), expected.push_back(seen);
  EXPECT_EQ(look(targets), expected);
}

TEST_F(Micromaps, LeaveOtherGeometriesOfTheirLeafAlone) {
  addEntry(0, 1, {0});
  const bvh::BuildInput mapped = input({0});
  for (uint32_t flags : {0u, uint32_t{abi::kGeometryOpaque}}) {
    const Mesh both{mesh[0], wallAt(1, 2, flags)};
    bvh::BuildInput mixed = inputOf(both);
    mixed.geometries[0].micromap = mapped.geometries[0].micromap;
    bottom = buildStructure(mixed, pool);
    EXPECT_EQ(look({{.2f, .2f}, {2, 0}}), (Sights{Nothing, flags ? Opaque : Candidate}));
  }
}

TEST_F(Micromaps, FlagsActOnStatesAndSpecialIndicesAlike) {
  addEntry(1, 2, {0, 1, 2, 3});
  build(input({-1, -2, -3, -4, 0}, abi::kGeometryOpaque));
  std::vector<Uv> special{{.2f, .2f}, {2.2f, .2f}, {4.2f, .2f}, {6.2f, .2f}}, own = centresAt(1);
  for (Uv& centre : own) centre[0] += 8;
  for (const std::vector<Uv>& targets : {special, own}) {
    EXPECT_EQ(look(targets), (Sights{Nothing, Opaque, Candidate, Candidate}));
    EXPECT_EQ(look(targets, abi::kRayTwoStateMicromaps), (Sights{Nothing, Opaque, Nothing, Opaque}));
    EXPECT_EQ(look(targets, 0, abi::kInstanceTwoStateMicromaps), (Sights{Nothing, Opaque, Nothing, Opaque}));
    EXPECT_EQ(look(targets, 0, abi::kInstanceNoMicromaps), Sights(4, Opaque));
    EXPECT_EQ(look(targets, abi::kRayOpaque), (Sights{Nothing, Opaque, Opaque, Opaque}));
    EXPECT_EQ(look(targets, 0, abi::kInstanceNoOpaque), (Sights{Nothing, Candidate, Candidate, Candidate}));
    EXPECT_EQ(look(targets, abi::kRayCullOpaque), (Sights{Nothing, Nothing, Candidate, Candidate}));
  }
}

TEST_F(Micromaps, HitsOnTheOutlineStayInsideTheMap) {
  addEntry(4, 1, States(256, 1));
  addEntry(4, 1, States(256, 0));
  build(input({0, 1}));
  std::vector<Uv> outline;
  for (int i = 0; i <= 64; ++i) {
    float s = float(i) / 64;
    outline.insert(outline.end(), {{s, 0}, {0, s}, {s, 1 - s}});
  }
  EXPECT_EQ(look(outline, abi::kRayOpaque), look(outline, abi::kRayOpaque, abi::kInstanceNoMicromaps));
}

TEST_F(Micromaps, TrianglesShareStates) {
  addEntry(7, 2, States(1 << 14, 1));
  build(input(std::vector(100, 0)));
  EXPECT_LT(bvh::currentSize(bottom.data()), 8 * packed.size());
  EXPECT_EQ(look({{198.2f, .2f}}), Sights{Opaque});
}

TEST_F(Micromaps, OnlyTheStatesInUseCountTowardsTheLimit) {
  addEntry(0, 1, {1});
  bvh::BuildInput overstated = input({0});
  overstated.geometries[0].micromap->stateBytes = uint64_t{5} << 30;
  const bvh::Sizes sizes = bvh::sizesOf(overstated);
  Result<Pages> storage = Pages::map(sizes.storage, false);
  if (!storage) GTEST_SKIP() << storage.error().message;
  GuardedMemory scratch(sizes.buildScratch);
  ASSERT_TRUE(bvh::build(overstated, {storage->data(), sizes.storage}, scratch.bytes(), pool));
  EXPECT_LT(bvh::currentSize(storage->data()), 4096);
}

TEST_F(Micromaps, ShortIndicesAreUnsignedButForTheSpecialOnes) {
  for (uint32_t i = 0; i <= 0xfffb; ++i) addEntry(0, 1, {i >= 0x8000});
  bvh::BuildInput narrow = input({0x7fff, 0x8000, 0xfffb, 0xfffc, 0xffff});
  narrow.geometries[0].micromap->indexType = bvh::IndexType::Uint16;
  build(narrow);
  EXPECT_EQ(look({{.2f, .2f}, {2.2f, .2f}, {4.2f, .2f}, {6.2f, .2f}, {8.2f, .2f}}),
            (Sights{Nothing, Opaque, Opaque, Candidate, Nothing}));
}

TEST_F(Micromaps, AnUpdateReadsThemAgainOnlyIfAllowed) {
  addEntry(0, 1, {1});
  addEntry(0, 1, {0});
  for (uint32_t flags : {0u, uint32_t{bvh::kBuildAllowMicromapUpdate}}) {
    build(input({0}, 0, flags | bvh::kBuildAllowUpdate));
    updateStructure(input({1}, 0, flags | bvh::kBuildAllowUpdate), bottom, bottom, pool);
    EXPECT_EQ(look({{.2f, .2f}}), Sights{flags ? Nothing : Opaque});
  }
}

TEST_F(Micromaps, BadInputIsNamed) {
  addEntry(6, 2, States(1 << 12));
  EXPECT_THAT(tryToBuild(input({1})).error().message, HasSubstr("names entry 1 of a micromap that has 1"));
  EXPECT_THAT(tryToBuild(input({-5})).error().message, HasSubstr("names entry 4294967291"));
  bvh::BuildInput understated = input({0});
  understated.geometries[0].micromap->stateBytes = 1;
  EXPECT_THAT(tryToBuild(understated).error().message, HasSubstr("usage counts"));
  EXPECT_EQ(look({{.2f, .2f}}, 0, abi::kInstanceNoMicromaps), Sights{Nothing});

  auto errorWith = [&](abi::MicromapEntry entry) {
    entries[0] = entry;
    return bvh::buildMicromap(micromapInput(), micromap.bytes()).error().message;
  };
  EXPECT_THAT(errorWith({0, 7, 2}), HasSubstr("usage counts"));
  EXPECT_THAT(errorWith({0, 13, 2}), HasSubstr("subdivision level 13"));
  EXPECT_THAT(errorWith({0, 1, 3}), HasSubstr("unknown format 3"));
}

TEST_F(Micromaps, DamagedSerialisedDataIsRefused) {
  addEntry(2, 2, States(16));
  input({0});
  const bvh::Version version{{1}, {2}};
  std::vector<std::byte> data(bvh::serialisedMicromapSize(micromap.data()));
  bvh::serialiseMicromap(micromap.data(), version, data.data());
  EXPECT_TRUE(bvh::deserialiseMicromap(data.data(), version, micromap.bytes()));
  EXPECT_THAT(bvh::deserialiseMicromap(data.data(), {}, micromap.bytes()).error().message,
              HasSubstr("another driver"));
  data[sizeof version + 8] = std::byte{200};  // the first entry's offset
  EXPECT_THAT(bvh::deserialiseMicromap(data.data(), version, micromap.bytes()).error().message,
              HasSubstr("damaged"));
}

}  // namespace
}  // namespace rl::test
