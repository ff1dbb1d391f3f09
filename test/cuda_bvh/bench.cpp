#include "cuda_bvh/bench.h"

#include "cuda/structures/structures.h"

namespace rl::test {
namespace {

constexpr size_t kGuardSize = 64;
constexpr std::byte kRubbish{0xcd};

Found describe(const Sighting& seen) {
  const abi::Hit& hit = seen.hit;
  return {{uint32_t(hit.instance), hit.geometry, hit.primitive},
          hit.t,
          hit.u,
          hit.v,
          hit.flags,
          seen.procedural != 0};
}

// A box's distance means nothing until a shader sets it.
std::vector<Found> byName(std::vector<Found> hits) {
  for (Found& hit : hits)
    if (hit.procedural) hit.t = 0;
  std::ranges::sort(hits, {}, &Found::name);
  return hits;
}

}  // namespace

void Bench::SetUp() {
  auto opened = GetParam() == "host" ? hostPlatform() : gpuPlatform();
  if (!opened && opened.error().kind == ErrorKind::Unsupported) GTEST_SKIP() << opened.error().message;
  ASSERT_TRUE(opened) << opened.error().message;
  platform = std::move(*opened);
  machine = platform->makeMachine();
  structures = cuda::makeStructures(platform->makeMachine());
}

void Bench::TearDown() {
  for (uint64_t guard : guards_)
    ASSERT_EQ(download<std::byte>(guard, kGuardSize), std::vector(kGuardSize, kRubbish))
        << "memory was written past its end";
}

MemoryRange Bench::allocate(size_t size) {
  uint64_t address = platform->allocate(size + kGuardSize);
  require(machine->upload(address, std::vector(size + kGuardSize, kRubbish)));
  guards_.push_back(address + size);
  return {address, size};
}

bvh::BuildInput Bench::placeInput(const Mesh& mesh, uint32_t flags) {
  bvh::BuildInput input = inputOf(mesh, flags);
  for (size_t i = 0; i < mesh.size(); ++i) {
    if (auto* triangles = std::get_if<bvh::Triangles>(&input.geometries[i].data)) {
      triangles->vertices = upload(mesh[i].vertices);
      triangles->indices = upload(mesh[i].indices);
    } else {
      input.geometries[i].data = bvh::Boxes{upload(mesh[i].boxes)};
    }
  }
  return input;
}

bvh::BuildInput Bench::placeInput(const Scene& scene, const std::vector<MemoryRange>& bottoms) {
  std::vector instances = placeInstances(scene, [&](uint32_t mesh) { return bottoms[mesh].address; });
  return {bvh::Level::Top, {{bvh::Instances{upload(instances)}, uint32_t(instances.size())}}};
}

StructureBuild Bench::prepare(const bvh::BuildInput& input) {
  bvh::Sizes sizes = structures->sizesOf(input);
  return {input, 0, allocate(sizes.storage), allocate(sizes.buildScratch)};
}

StructureBuild Bench::prepareUpdate(const bvh::BuildInput& input, uint64_t source, MemoryRange destination) {
  return {input, source, destination, allocate(structures->sizesOf(input).updateScratch)};
}

MemoryRange Bench::build(const bvh::BuildInput& input) {
  StructureBuild one = prepare(input);
  require(structures->build({&one, 1}));
  return one.destination;
}

PlacedScene Bench::build(const Scene& scene, uint32_t flags) {
  PlacedScene placed;
  std::vector<StructureBuild> batch;
  for (const Mesh& mesh : scene.meshes)
    placed.bottoms.push_back(batch.emplace_back(prepare(placeInput(mesh, flags))).destination);
  require(structures->build(batch));
  placed.top = build(placeInput(scene, placed.bottoms));
  return placed;
}

std::vector<Outcome> Bench::probe(uint64_t structure, const std::vector<Query>& queries,
                                  const ProbeOptions& options) {
  std::vector<Probe> probes;
  probes.reserve(queries.size());
  for (const Query& query : queries) probes.push_back({query.ray, query.flags, query.mask});
  size_t room = queries.size() * options.capacity;
  uint64_t candidates = allocate(room * sizeof(Sighting)).address;
  Probe* placed = upload(probes);
  platform->run({structure, placed, reinterpret_cast<Sighting*>(candidates), uint32_t(probes.size()),
                 options.capacity, options.form, options.policy});
  probes = download<Probe>(reinterpret_cast<uint64_t>(placed), probes.size());
  lastCandidates = download<Sighting>(candidates, room);

  std::vector<Outcome> outcomes(probes.size());
  for (size_t i = 0; i < probes.size(); ++i) {
    EXPECT_LE(probes[i].candidateCount, options.capacity);
    for (uint32_t k = 0; k < std::min(probes[i].candidateCount, options.capacity); ++k)
      outcomes[i].candidates.push_back(describe(lastCandidates[i * options.capacity + k]));
    if (probes[i].status != abi::kCommittedNothing) outcomes[i].committed = describe(probes[i].committed);
  }
  return outcomes;
}

StructureProperties Bench::propertiesOf(MemoryRange structure) {
  return (*structures->properties({&structure.address, 1}))[0];
}

void Bench::expectSameAsCpu(uint64_t structure, const HardCase& test, Policy policy) {
  auto shader = [&](size_t, const Found& found, abi::QueryRecord&) {
    return policy != Policy::Ignore && !found.procedural &&
           (policy == Policy::CommitAll || isWanted(found.name.geometry, found.name.primitive));
  };
  std::vector<Outcome> expected = trace(BuiltScene(test.scene).address(), test.queries, {shader});
  size_t most = 0;
  for (const Outcome& outcome : expected) most = std::max(most, outcome.candidates.size());
  std::vector<Outcome> actual =
      probe(structure, test.queries, {policy, Form::Calling, uint32_t(4 * most + 1)});
  for (size_t i = 0; i < expected.size(); ++i) {
    ASSERT_EQ(actual[i].committed.has_value(), expected[i].committed.has_value()) << "query " << i;
    if (!expected[i].committed)
      ASSERT_EQ(byName(actual[i].candidates), byName(expected[i].candidates)) << "query " << i;
    else if (!(test.queries[i].flags & abi::kRayFirstHit))
      ASSERT_EQ(actual[i].committed, expected[i].committed) << "query " << i;
  }
}

}  // namespace rl::test
