#include "bvh/tracer.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "cpu/traversal/shuffle.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

Found describe(const abi::Hit& hit, bool procedural) {
  uint32_t instance = reinterpret_cast<const abi::InstanceInfo*>(hit.instance)->index;
  return {{instance, hit.geometry, hit.primitive}, hit.t, hit.u, hit.v, hit.flags, procedural};
}

using SlotsByResult = std::array<std::vector<uint32_t>, cpu::kTraversalResults>;

SlotsByResult traverse(const TraceOptions& options, std::byte* base, std::span<const uint32_t> slots) {
  SlotsByResult lists;
  cpu::ResultLists ends;
  for (size_t result = 0; result < lists.size(); ++result) {
    lists[result].resize(slots.size() + cpu::kListSlack);
    ends[result] = lists[result].data();
  }
  const cpu::Traverser traverser = cpu::traverserFor(options.set);
  if (options.shuffleSeed)
    cpu::traverseShuffled(traverser, *options.shuffleSeed, base, slots, ends);
  else
    traverser(base, slots.data(), slots.size(), ends);
  std::vector<uint32_t> returned;
  for (size_t result = 0; result < lists.size(); ++result) {
    lists[result].resize(ends[result] - lists[result].data());
    returned.insert(returned.end(), lists[result].begin(), lists[result].end());
  }
  std::vector<uint32_t> given(slots.begin(), slots.end());
  std::ranges::sort(given);
  std::ranges::sort(returned);
  EXPECT_EQ(returned, given);
  return lists;
}

cpu::TraversalResult resultOf(const abi::QueryRecord& record) {
  if ((record.state & abi::kStateControlMask) != abi::kControlDone)
    return record.state & abi::kStateProceduralCandidate ? cpu::kProceduralCandidate
                                                         : cpu::kTriangleCandidate;
  if (!(record.state & abi::kStateStatusMask)) return cpu::kMissed;
  return record.flags & abi::kRaySkipClosestHit ? cpu::kHitWithoutShader : cpu::kHit;
}

// Returns whether the query goes on.
bool respond(size_t query, abi::QueryRecord& record, const Shader& shader, Outcome& outcome) {
  uint32_t control = record.state & abi::kStateControlMask;
  uint32_t status = (record.state & abi::kStateStatusMask) >> abi::kStateStatusShift;
  EXPECT_FALSE(record.state & abi::kStateCommittedInPotential);
  if (control == abi::kControlDone) {
    if (status != abi::kCommittedNothing)
      outcome.committed = describe(record.committed, status == abi::kCommittedProcedural);
    else if (!std::isnan(record.ray.tMax))
      EXPECT_EQ(record.committed.t, record.ray.tMax);
    return false;
  }
  EXPECT_EQ(control, abi::kControlContinue);
  bool procedural = record.state & abi::kStateProceduralCandidate;
  outcome.candidates.push_back(describe(record.potential, procedural));
  if (shader(query, outcome.candidates.back(), record)) {
    status = procedural ? abi::kCommittedProcedural : abi::kCommittedTriangle;
    record.state &= ~(abi::kStateControlMask | abi::kStateStatusMask);
    record.state |= abi::kControlCommit | status << abi::kStateStatusShift | abi::kStateCommittedInPotential;
  }
  return true;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Name& name) {
  return stream << name.instance << '/' << name.geometry << '/' << name.primitive;
}

std::ostream& operator<<(std::ostream& stream, const Found& found) {
  return stream << found.name << " at " << found.t;
}

std::vector<cpu::InstructionSet> availableSets() {
  std::vector sets{cpu::InstructionSet::Baseline, cpu::InstructionSet::Avx2, cpu::InstructionSet::Avx512};
  std::erase_if(sets, std::not_fn(cpu::isAvailable));
  return sets;
}

std::vector<Outcome> trace(uint64_t structure, const std::vector<Query>& queries,
                           const TraceOptions& options) {
  constexpr uint32_t kStride = abi::kSlotSize + abi::kSlotAlignment;
  constexpr uint8_t kFilling = 0xff;
  GuardedMemory memory(options.slots * kStride, kFilling);
  auto recordAt = [&](uint32_t slot) -> auto& {
    return *reinterpret_cast<abi::QueryRecord*>(memory.data() + slot);
  };
  std::vector<uint32_t> idle, busy;
  for (uint32_t i = 0; i < options.slots; ++i) idle.push_back(i * kStride);
  std::vector<size_t> queryIn(options.slots);
  std::vector<Outcome> outcomes(queries.size());

  for (size_t next = 0; next < queries.size() || !busy.empty();) {
    for (; next < queries.size() && !idle.empty(); ++next, idle.pop_back()) {
      busy.push_back(idle.back());
      queryIn[idle.back() / kStride] = next;
      abi::QueryRecord& record = recordAt(idle.back());
      record.ray = queries[next].ray;
      record.structure = structure;
      record.flags = queries[next].flags;
      record.mask = queries[next].mask;
      record.state = abi::kControlInitial;
    }
    SlotsByResult results = traverse(options, memory.data(), busy);
    EXPECT_LE(results[cpu::kPaused].size(), busy.size() / 2);
    busy = std::exchange(results[cpu::kPaused], {});
    for (size_t result = 0; result < results.size(); ++result) {
      for (uint32_t slot : results[result]) {
        size_t query = queryIn[slot / kStride];
        EXPECT_EQ(result, resultOf(recordAt(slot)));
        (respond(query, recordAt(slot), options.shader, outcomes[query]) ? busy : idle).push_back(slot);
      }
    }
  }
  for (uint32_t slot : idle)
    EXPECT_EQ(memory.data()[slot + abi::kSlotSize], std::byte{kFilling}) << "a slot overflowed";
  return outcomes;
}

std::vector<Name> namesOf(const std::vector<Found>& hits) {
  std::vector<Name> names;
  names.reserve(hits.size());
  for (const Found& hit : hits) names.push_back(hit.name);
  std::ranges::sort(names);
  return names;
}

std::vector<Query> randomQueries(uint32_t seed, size_t count) {
  SceneGenerator random(~seed);
  std::vector<Query> queries(count);
  for (Query& query : queries)
    query = {random.ray(), random.rayFlags(), random.below(2) ? ~0u : random.below(1 << 16)};
  for (size_t first = count / 2, length; first < count; first += length) {
    length = std::min<size_t>(count - first, 10 + random.below(90));
    float spread = random.between(0, 1) * random.between(0, 1);
    queries[first].flags &= ~abi::kRayFirstHit;
    for (size_t i = first + 1; i < first + length; ++i) {
      if (random.below(64) == 0) continue;
      queries[i] = queries[first];
      for (float& component : queries[i].ray.direction) component += random.between(-spread, spread);
      if (random.below(8) == 0) queries[i].ray.tMax = random.between(0.3f, 3);
    }
  }
  return queries;
}

}  // namespace rl::test
