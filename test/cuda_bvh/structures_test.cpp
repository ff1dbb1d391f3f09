// Builds, updates and copies on the GPU.
#include "cuda_bvh/bench.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using GpuStructures = Bench;
RL_ON_HOST_AND_GPU(GpuStructures);

constexpr bvh::Version kVersion{{1, 2, 3}, {4, 5, 6}};

const std::vector<Query> kThroughEverything{{rayAlongZ(), abi::kRayNoOpaque}};

std::string refusalOf(const Status& status) { return status ? "" : status.error().message; }

TEST_P(GpuStructures, SkipWhatIsInactiveEmptyOrSingular) {
  Part triangles = wallAt(1), boxes = boxBetween({NAN, -1, 1}, {1, 1, 2});
  triangles.vertices[1][0] = NAN;
  triangles.addTriangle({-1, -1, 2}, {0, 1, 2}, {1, -1, 2});
  boxes.boxes.push_back({{{-1, -1, 1}, {1, 1, 2}}});
  Scene scene{{{}, {Part{}}, {Part{}, triangles, Part{}}, {boxes}},
              {{0}, {kNoMesh}, {1}, {2}, {3}, {2, {}}, {2, translation(NAN, 0, 0)}}};
  EXPECT_THAT(namesOf(probe(build(scene).top.address, kThroughEverything)[0].candidates),
              ElementsAre(Name{3, 1, 1}, Name{4, 0, 1}));
  for (const std::vector<Placement>& instances : {std::vector<Placement>{}, {{kNoMesh}}, {{0}}, {{0}, {0}}})
    EXPECT_THAT(probe(build(Scene{{{}}, instances}).top.address, kThroughEverything), ElementsAre(Outcome{}));
}

TEST_P(GpuStructures, HideInstancesOfATopLevel) {
  Scene scene{{{wallAt(1)}}};
  MemoryRange outer = build(placeInput(scene, {build(scene).top}));
  EXPECT_THAT(probe(outer.address, kThroughEverything), ElementsAre(Outcome{}));
}

TEST_P(GpuStructures, ReachUnboundedBoxes) {
  Part boxes = SceneGenerator(0).boxes(500);
  boxes.boxes.push_back({{{-INFINITY, -INFINITY, 7}, {INFINITY, INFINITY, 8}}});
  uint64_t top = build(Scene{{{boxes}}, {{}, {0, translation(0, 0, 5)}}}).top.address;
  EXPECT_THAT(namesOf(probe(top, {{rayAlongZ(1e9f)}})[0].candidates),
              ElementsAre(Name{0, 0, 500}, Name{1, 0, 500}));
}

TEST_P(GpuStructures, StayShallowForCoincidentAndGeometricallySpacedPrimitives) {
  for (uint32_t count : {40u, 300u, GetParam() == "host" ? 4'000u : 100'000u}) {
    std::vector ones(count, 1.f), growing = progression(count, 1e-12, 1e12);
    for (const auto& [sizes, depths] :
         {std::pair{ones, ones}, {ones, progression(count, 1e-30, 1e30)}, {growing, growing}}) {
      for (const Scene& scene : layersOf(sizes, depths)) {
        PlacedScene placed = build(scene);
        for (MemoryRange level : {placed.top, placed.bottoms[0]})
          ASSERT_LE(download<abi::gpu::Header>(level.address, 1)[0].depth, abi::gpu::kMaxDepth);
        std::vector names =
            namesOf(probe(placed.top.address, kThroughEverything, {.capacity = count})[0].candidates);
        EXPECT_EQ(names.size(), count);
        EXPECT_EQ(std::ranges::adjacent_find(names), names.end());
      }
    }
  }
}

// Each box dwarfs all those before it, so the cheapest tree is a chain.
TEST_P(GpuStructures, CutAChainShort) {
  constexpr uint32_t kCount = 240;
  Part boxes;
  for (int i = 0; i < int{kCount}; ++i) {
    Point corner;
    for (int axis = 0; axis < 3; ++axis) corner[axis] = std::ldexp(1.f, (i + axis) / 3 - 40);
    boxes.boxes.push_back({{{-corner[0], -corner[1], -corner[2]}, corner}});
  }
  PlacedScene placed = build(Scene{{{boxes}}});
  EXPECT_EQ(download<abi::gpu::Header>(placed.bottoms[0].address, 1)[0].depth, abi::gpu::kMaxDepth);
  EXPECT_EQ(probe(placed.top.address, kThroughEverything)[0].candidates.size(), kCount);
}

TEST_P(GpuStructures, BuildEveryCountInOneBatch) {
  HardCase test{{{}, {}}};
  SceneGenerator random(1);
  for (uint32_t count = 1; count < 200; ++count) {
    test.scene.meshes.push_back({count % 3 ? random.looseTriangles(count) : random.boxes(count)});
    test.scene.instances.push_back({count - 1, translation(5.f * float(count), 0, 0)});
    for (uint32_t i = 0; i < 20; ++i)
      test.queries.push_back(
          {rayFrom(random.near({5.f * float(count), 0, -3}, 1), {0, 0.1f, 1}), abi::kRayNoOpaque});
  }
  expectSameAsCpu(build(test.scene).top.address, test);
}

TEST_P(GpuStructures, HoldEveryTriangleOfALargeMesh) {
  uint32_t side = GetParam() == "host" ? 100 : 500;
  Part grid =
      gridOf(side, [](float column, float row) { return Point{column, row, 2 + std::sin(column * row)}; });
  std::vector<Query> queries;
  for (uint32_t i = 0; i < 2 * side * side; ++i) {
    uint32_t column = i / 2 % side, row = i / 2 / side;
    queries.push_back({rayAlongZ(float(column) + (i % 2 ? 0.25f : 0.75f), float(row) + 0.5f)});
  }
  uint32_t primitive = 0;
  for (const Outcome& outcome : probe(build(Scene{{{grid}}}).top.address, queries, {.capacity = 0}))
    ASSERT_EQ(outcome.committed.value().name.primitive, primitive++);
}

TEST_P(GpuStructures, ReadOtherLayouts) {
  const std::vector<int16_t> vertices{9, 9, -32767, -32767, 0, 32767, 32767, -32767};
  bvh::Triangles triangles{upload(vertices),
                           4,
                           {bvh::ComponentType::Snorm16, 2},
                           1,
                           upload(std::vector<uint16_t>{0, 1, 2}),
                           bvh::IndexType::Uint16,
                           upload(std::vector{translation(0, 0, 3)})};
  MemoryRange bottom = build(bvh::BuildInput{.geometries = {{triangles, 1, abi::kGeometryOpaque}}});
  bvh::BuildInput top = placeInput(Scene{}, {bottom});
  auto& instances = std::get<bvh::Instances>(top.geometries[0].data);
  instances = {upload(std::vector{reinterpret_cast<uint64_t>(instances.data)}), true};
  expectSameAsCpu(build(top).address, {{{{wallAt(3)}}}, {{rayAlongZ(0.1f, 0.2f)}}});
}

TEST_P(GpuStructures, UpdateInPlaceOrIntoACompactCopy) {
  for (uint32_t seed = 0; seed < 16 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    SceneGenerator random(seed);
    HardCase before{random.scene(), randomQueries(seed, 200)}, after = before;
    PlacedScene placed = build(before.scene, bvh::kBuildAllowUpdate), updated = placed;
    scramble(after.scene, random);
    bool inPlace = seed % 2;
    auto updateOf = [&](const bvh::BuildInput& input, MemoryRange& structure) {
      uint64_t source = structure.address;
      if (!inPlace) structure = allocate(propertiesOf(structure).compactedSize);
      return prepareUpdate(input, source, structure);
    };
    std::vector batch{prepare(placeInput({random.sheet(20)}))};
    for (size_t i = 0; i < placed.bottoms.size(); ++i)
      batch.push_back(
          updateOf(placeInput(after.scene.meshes[i], bvh::kBuildAllowUpdate), updated.bottoms[i]));
    require(structures->build(batch));
    require(structures->build(std::vector{updateOf(placeInput(after.scene, updated.bottoms), updated.top)}));
    expectSameAsCpu(updated.top.address, after);
    if (!inPlace) expectSameAsCpu(placed.top.address, before);
  }
}

TEST_P(GpuStructures, RefuseWhatTheyCannotDo) {
  auto refusal = [&](const StructureBuild& one) { return refusalOf(structures->build({&one, 1})); };
  StructureBuild good = prepare(placeInput({wallAt(1)})), small = good, cramped = good;
  --small.destination.size;
  --cramped.scratch.size;
  EXPECT_THAT(refusal(small), HasSubstr("bytes of storage"));
  EXPECT_THAT(refusal(cramped), HasSubstr("bytes of scratch"));
  EXPECT_THAT(refusal({{.geometries = {{bvh::Boxes{}, 1 << 29}}}}), HasSubstr("limit"));
  ASSERT_EQ(refusal(good), "");
  uint64_t built = good.destination.address;
  EXPECT_THAT(refusal(prepareUpdate(placeInput({wallAt(1), wallAt(2)}), built, good.destination)),
              HasSubstr("differ"));
  EXPECT_THAT(refusal(prepareUpdate(good.input, built, allocate(256))), HasSubstr("smaller"));
  EXPECT_THAT(refusalOf(structures->copy(built, allocate(256), StructureCopy::Clone)),
              HasSubstr("bytes of storage"));
}

TEST_P(GpuStructures, WorkAloneWhenCompacted) {
  HardCase test{SceneGenerator(2).scene(), randomQueries(2, 300)};
  auto compact = [&](MemoryRange source) {
    MemoryRange copy = allocate(propertiesOf(source).compactedSize);
    require(structures->copy(source.address, copy, StructureCopy::Compact));
    require(machine->upload(source.address, std::vector(source.size, std::byte{0xee})));
    return copy;
  };
  std::vector bottoms = build(test.scene).bottoms;
  for (MemoryRange& bottom : bottoms) bottom = compact(bottom);
  expectSameAsCpu(compact(build(placeInput(test.scene, bottoms))).address, test);
}

TEST_P(GpuStructures, FollowPatchedReferencesWhenRestored) {
  PlacedScene placed = build(Scene{{{wallAt(1)}, {wallAt(1, 0, 0)}}, {{0}, {kNoMesh}, {0}}});
  auto save = [&](MemoryRange structure) {
    StructureProperties sizes = propertiesOf(structure);
    MemoryRange data = allocate(sizes.serialisedSize);
    require(structures->serialise(structure.address, kVersion, data.address));
    return std::pair{data.address, allocate(sizes.currentSize)};
  };
  auto [topData, top] = save(placed.top);
  auto [bottomData, bottom] = save(placed.bottoms[1]);
  EXPECT_THAT(
      download<uint64_t>(topData + sizeof kVersion, 6),
      ElementsAre(80 + top.size, top.size, 3, placed.bottoms[0].address, 0, placed.bottoms[0].address));
  auto patch = [&](size_t offset, uint64_t value) {
    require(machine->upload(topData + offset, std::as_bytes(std::span(&value, 1))));
  };
  patch(bvh::referenceOffset(0), 0);
  patch(bvh::referenceOffset(2), bottom.address);
  require(structures->deserialise(topData, kVersion, top));
  require(structures->deserialise(bottomData, kVersion, bottom));
  Outcome outcome = probe(top.address, {{rayAlongZ()}})[0];
  EXPECT_THAT(namesOf(outcome.candidates), ElementsAre(Name{2, 0, 0}));
  EXPECT_FALSE(outcome.committed);

  EXPECT_THAT(refusalOf(structures->deserialise(topData, {}, top)), HasSubstr("another driver"));
  patch(bvh::referenceOffset(3) + offsetof(abi::gpu::Header, geometryCount), ~uint64_t{0});
  EXPECT_THAT(refusalOf(structures->deserialise(topData, kVersion, top)), HasSubstr("damaged"));
}

}  // namespace
}  // namespace rl::test
