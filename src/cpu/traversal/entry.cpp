// The traverser of one instruction set. It sorts the slots of a call into packets and streams.
#include "cpu/traversal/packet.h"
#include "cpu/traversal/sky.h"
#include "cpu/traversal/traversal.h"

namespace rl::cpu::RL_INSTRUCTION_SET {
namespace {

// Fewer rays than this are faster in a stream.
constexpr size_t kLeastForPacket = 16;

// Runs are looked for only this often, so that rays outside them pay next to nothing.
constexpr size_t kProbeStride = 8;

// Of each stream in a call.
constexpr size_t kMostStragglers = 20;

// Takes the rays as far as packets pay, and leaves the rest of their way to the stream.
[[gnu::noinline]] void traceTogether(Bundle& bundle) {
  const Slots slots = bundle.slots;
  const Opening opening(bundle[0].query);
  size_t count = bundle.size;
  for (size_t i = 0; i < count; ++i) Opening::forgetHits(slots[bundle.rays[i]].query);
  if (seesOnlySky(bundle, opening)) return;
  RaySet all = ~RaySet{0} >> (kBundleSize - count);
  if (abi::kindOf(opening.root()) == abi::kChildTopNode)
    Packet<kTop>(bundle, opening.cursor()).run(opening.root(), all);
  else
    Packet<kBottom>(bundle, opening.cursor()).run(opening.root(), all);
}

bool startAlike(const abi::QueryRecord& a, const abi::QueryRecord& b) {
  static_assert(offsetof(abi::Ray, tMin) == 3 * sizeof(float));
  Int4 differences = (load<Int4>(&a.ray) ^ load<Int4>(&b.ray)) | (Opening::keyOf(a) ^ Opening::keyOf(b));
  return __builtin_reduce_or(differences) == 0;
}

// Takes runs of new rays that differ only in direction and tMax, such as a camera's, out of `fresh`.
[[gnu::noinline]] void traceRunsTogether(Slots slots, TriangleTests& triangleTests, Arrivals& arrivals) {
  Batch& fresh = arrivals.fresh;
  size_t count = fresh.size;
  fresh.size = 0;
  for (size_t first = 0, end; first < count; first = end) {
    const abi::QueryRecord& leader = slots[fresh.items[first]].query;
    auto isInRun = [&](size_t i) { return i < count && startAlike(leader, slots[fresh.items[i]].query); };
    end = first + 1;
    if (isInRun(first + kLeastForPacket - 1))
      while (end < first + kBundleSize && isInRun(end)) ++end;
    if (end - first < kLeastForPacket) {
      static_assert(kProbeStride == 8);
      fresh.add(load<Int8>(fresh.items + first), firstLanes(count - first));
      end = first + kProbeStride;
      continue;
    }
    Bundle bundle{slots, triangleTests, arrivals.underWay};
    bundle.take(fresh.items + first, end - first);
    traceTogether(bundle);
  }
}

struct Words {
  Int8 states, flags;
};

Words wordsOf(Slots slots, const uint32_t* rays) {
  return {gather<Int8>([&](size_t i) { return int32_t(slots[rays[i]].query.state); }),
          gather<Int8>([&](size_t i) { return int32_t(slots[rays[i]].query.flags); })};
}

LaneSet withControl(Int8 states, uint32_t control) {
  return lanesWith(states, abi::kStateControlMask, control);
}

void sortArrivals(Slots slots, Batch& rays, Arrivals& closest, Arrivals& firstHit) {
  rays.forEachGroup([&](const uint32_t* group, LaneSet lanes) {
    auto [states, flags] = wordsOf(slots, group);
    LaneSet fresh = withControl(states, abi::kControlInitial), underWay = withControl(states, kControlPaused);
    auto add = [&](Arrivals& arrivals, LaneSet own) {
      Int8 numbers = load<Int8>(group);
      arrivals.fresh.add(numbers, own & fresh);
      if (fresh == kAllLanes) return;
      arrivals.underWay.add(numbers, own & underWay);
      arrivals.resumed.add(numbers, own & ~(fresh | underWay | withControl(states, abi::kControlDone)));
    };
    LaneSet goOn = lanesWith(flags, abi::kRayFirstHit, 0);
    if ((lanes & goOn & fresh) == kAllLanes) return closest.fresh.add(load<Int8>(group), kAllLanes);
    add(closest, lanes & goOn);
    add(firstHit, lanes & ~goOn);
  });
}

void sortResults(Slots slots, Batch& rays, ResultLists& lists) {
  ResultLists results;  // a copy can stay in registers
  for (size_t i = 0; i < kTraversalResults; ++i) results[i] = lists[i];
  rays.forEachGroup([&](const uint32_t* group, LaneSet lanes) {
    auto add = [&, numbers = load<Int8>(group)](TraversalResult result, LaneSet own) {
      store(results[result], permute(numbers, listOf(own)));
      results[result] += countOf(own);
    };
    auto [states, flags] = wordsOf(slots, group);
    LaneSet done = lanes & withControl(states, abi::kControlDone);
    LaneSet offered = lanes & withControl(states, abi::kControlContinue);
    LaneSet missed = lanesWith(states, abi::kStateStatusMask, 0);
    LaneSet shaded = lanesWith(flags, abi::kRaySkipClosestHit, 0);
    LaneSet triangles = lanesWith(states, abi::kStateProceduralCandidate, 0);
    add(kMissed, done & missed);
    add(kHit, done & ~missed & shaded);
    if ((done & (missed | shaded)) == kAllLanes) return;
    add(kHitWithoutShader, done & ~missed & ~shaded);
    add(kTriangleCandidate, offered & triangles);
    add(kProceduralCandidate, offered & ~triangles);
    add(kPaused, lanes & ~(done | offered));
  });
  for (size_t i = 0; i < kTraversalResults; ++i) lists[i] = results[i];
}

}  // namespace

void traverse(std::byte* base, const uint32_t* slots, size_t count, ResultLists& results) {
  TriangleTests triangleTests;
  for (size_t first = 0; first < count; first += kBatchSize) {
    Batch rays;
    rays.size = shaderlib::lesser(count - first, kBatchSize);
    __builtin_memcpy(rays.items, slots + first, rays.size * sizeof(uint32_t));
    size_t stragglers = shaderlib::lesser(rays.size / 4, kMostStragglers);
    Arrivals closest, firstHit;
    sortArrivals({base}, rays, closest, firstHit);
    traceRunsTogether({base}, triangleTests, closest);
    Stream<false>({base}, triangleTests).run(closest, stragglers);
    Stream<true>({base}, triangleTests).run(firstHit, stragglers);
    sortResults({base}, rays, results);
  }
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
