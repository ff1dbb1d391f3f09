// Tests rays against leaves of triangles, and commits or offers what they hit.
//
// Each stage is a loop over what the last one left: a ray against the edges of eight triangles, then eight
// crossings against their rays' ranges, then one hit at a time.
#pragma once

#include "cpu/traversal/micromaps.h"
#include "cpu/traversal/verdicts.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Tags a ray that goes no further in this call.
constexpr uint32_t kStopped = 1;

// What lies `offset` bytes into each of a leaf's rows, with the ray's longest axis as z.
template <class Real>
shaderlib::Point<Real> rotatedCorner(const TriangleRay& ray, const abi::TriangleLeaf& leaf, uint32_t offset) {
  auto row = [&](uint32_t axis) {
    return load<Real>(reinterpret_cast<const std::byte*>(&leaf) + ray.rows[axis] + offset);
  };
  return {row(0), row(1), row(2)};
}

class TriangleTests {
 public:
  // Each ray has a leaf in hand. Tags those that stop, and lists the positions of those with a nearer hit,
  // some perhaps twice. Their far limits are left to the caller.
  template <bool FirstHit>
  void run(Slots slots, Rays& rays) {
    testEdges(slots, rays);
    hits_.size = 0;
    crossings_.forEachGroup([&](const uint32_t* group, LaneSet lanes) {
      size_t first = group - crossings_.items;
      Appender(hits_).addLanes(int32_t(first), lanes & testDistances(slots, rays, first));
    });
    if (hasMicromaps_) [[unlikely]]
      applyMicromaps(slots, rays);
    decideHits<FirstHit>(slots, rays);
  }

  void forEachCommitted(const auto& visit) { committed_.drain(visit); }

 private:
  // A test is that of one ray and one triangle. Its number is 8 * the ray's position + the triangle's lane.
  static constexpr size_t kMostTests = 8 * kMostTogether;
  using Tests = Queue<kMostTests>;

  template <class Real>
  static shaderlib::Point<Real> shearedCorner(const Slot& slot, uint32_t offset) {
    const TriangleRay& ray = slot.triangleRay;
    return shaderlib::shear(ray.sheared, rotatedCorner<Real>(ray, slot.inHand<abi::TriangleLeaf>(), offset));
  }

  [[gnu::noinline]] void testEdges(Slots slots, const Rays& rays) {
    const size_t count = rays.size;
    LaneSet crossed[kMostTogether];
    Int8 geometries = 0;
    for (size_t i = 0; i < count; ++i) {
      Slot& slot = slots[rays.items[i]];
      auto a = shearedCorner<Float8>(slot, 0), b = shearedCorner<Float8>(slot, sizeof(Float8));
      shaderlib::Weights<Float8> weights = shaderlib::weigh(a, b, {swapHalves(a.x), swapHalves(a.y)});
      for (size_t corner = 0; corner < 3; ++corner) store(&edges_.weights[corner][8 * i], weights.of[corner]);
      store(&edges_.firstZ[8 * i], a.z);
      store(&edges_.secondZ[8 * i], b.z);
      crossed[i] = signsOf(shaderlib::clearanceOf(weights) >= 0) & ~slot.triangleRay.lanesDone;
      slot.triangleRay.lanesDone = 0;
      geometries |= load<Int8>(slot.inHand<abi::TriangleLeaf>().geometries);
    }
    hasMicromaps_ = lanesWith(geometries, kHasMicromap, kHasMicromap);
    crossings_.size = 0;
    Appender crossings(crossings_);
    Int8 firstTests = 0;
    for (size_t i = 0; i < count; ++i, firstTests += 8) crossings.addLanes(firstTests, crossed[i]);
  }

  // Returns those of eight crossings that are hits within range.
  LaneSet testDistances(Slots slots, const Rays& rays, size_t first) {
    const uint32_t* tests = crossings_.items + first;
    auto ofTests = [&](const float* values, uint32_t flip = 0) {
      return gather<Float8>([&](size_t i) { return values[tests[i] ^ flip]; });
    };
    auto ofRays = [&](auto field) {
      return gather<Float8>([&](size_t i) { return field(slots[rays.items[tests[i] / 8]]); });
    };
    shaderlib::Weights<Float8> weights{
        {ofTests(edges_.weights[0]), ofTests(edges_.weights[1]), ofTests(edges_.weights[2])}};
    Float8 directionZ = ofRays([](const Slot& slot) { return slot.triangleRay.sheared.directionZ; });
    Float8 sum = shaderlib::sumOf(weights);
    Float8 t = shaderlib::distanceOf(weights, sum, ofTests(edges_.firstZ), ofTests(edges_.secondZ),
                                     ofTests(edges_.firstZ, abi::kPairsPerLeaf), directionZ);
    Float8 tMin = ofRays([](const Slot& slot) { return slot.tMin(); });
    Float8 tMax = ofRays([](const Slot& slot) { return slot.tMax(); });
    note(first, weights, sum, t, directionZ);
    if (LaneSet onEdges = signsOf(shaderlib::clearanceOf(weights) == 0)) [[unlikely]] {
      settleExactly(slots, rays, first, onEdges);
      t = load<Float8>(&found_.t[first]);
    }
    return signsOf((t > tMin) & (t <= tMax));
  }

  template <class Real>
  void note(size_t crossing, const shaderlib::Weights<Real>& weights, Real sum, Real t, Real directionZ) {
    for (size_t row = 0; row < 4; ++row)
      store(&found_.weights[row][crossing], abs(weights.of[(5 - row) % 3] / sum));
    store(&found_.t[crossing], t);
    store(&found_.alongNormal[crossing], shaderlib::runsAlongNormal(sum, directionZ) & 1);
  }

  [[gnu::noinline]] void settleExactly(Slots slots, const Rays& rays, size_t first, LaneSet lanes) {
    for (; lanes; lanes &= lanes - 1) {
      size_t crossing = first + __builtin_ctz(lanes);
      uint32_t test = crossings_.items[crossing], lane = test % 8;
      const Slot& slot = slots[rays.items[test / 8]];
      auto corner = [&](uint32_t index) { return shearedCorner<float>(slot, index * sizeof(float)); };
      float directionZ = slot.triangleRay.sheared.directionZ;
      shaderlib::ExactCrossing exact = shaderlib::crossExactly(
          {corner(lane), corner(lane + 8), corner(lane ^ abi::kPairsPerLeaf)}, directionZ);
      note(crossing, exact.weights, exact.sum, exact.inside ? exact.t : -1, directionZ);
    }
  }

  // Notes the state of each hit, and drops the transparent ones.
  [[gnu::noinline]] void applyMicromaps(Slots slots, const Rays& rays) {
    auto slotOf = [&](size_t crossing) -> const Slot& {
      return slots[rays.items[crossings_.items[crossing] / 8]];
    };
    Tests mapped;
    {
      Appender next(mapped);
      for (size_t i = 0; i < hits_.size; ++i) {
        const uint32_t crossing = hits_.items[i];
        const Slot& slot = slotOf(crossing);
        uint32_t geometry = slot.inHand<abi::TriangleLeaf>().geometries[crossings_.items[crossing] % 8];
        bool isOpaque = geometry >> abi::kGeometryFlagsShift & abi::kGeometryOpaque;
        found_.microStates[crossing] = isOpaque ? abi::kMicroOpaque : abi::kMicroUnknownOpaque;
        next.add(crossing, usesMicromap(slot, geometry));
      }
    }
    mapped.forEachGroup([&](const uint32_t* group, LaneSet) {
      MicromapLookups lookups;
      Float8 u, v;
#pragma unroll
      for (size_t i = 0; i < 8; ++i) {
        const Slot& slot = slotOf(group[i]);
        abi::Hit hit = placeOf(slot, group[i], crossings_.items[group[i]] % 8);
        lookups.set(i, slot, hit.geometry, hit.primitive);
        u[i] = hit.u;
        v[i] = hit.v;
      }
      Int8 states = lookups.statesAt(u, v);
      for (size_t i = 0; i < 8; ++i) found_.microStates[group[i]] = states[i];
    });
    size_t count = hits_.size;
    hits_.size = 0;
    Appender kept(hits_);
    for (size_t i = 0; i < count; ++i)
      kept.add(hits_.items[i], found_.microStates[hits_.items[i]] != abi::kMicroTransparent);
  }

  template <bool FirstHit>
  [[gnu::noinline]] void decideHits(Slots slots, Rays& rays) {
    Appender committed(committed_);
    hits_.drain([&](size_t crossing) {
      uint32_t test = crossings_.items[crossing], position = test / 8, lane = test % 8;
      uint32_t ray = rays.items[position];
      if (ray & kStopped) [[unlikely]] {
        slots[ray - kStopped].triangleRay.lanesDone &= ~(1u << lane);
        return;
      }
      Slot& slot = slots[ray];
      abi::QueryRecord& query = slot.query;
      abi::Hit hit = hitAt(slot, crossing, lane);
      if (hit.flags >= kCulledByOpacity) return;
      if (!(hit.t <= query.committed.t && shaderlib::beats(hit, query.committed, statusOf(slot)))) return;
      if (hit.flags & abi::kHitOpaque) {
        query.committed = hit;
        query.state = withStatus(query.state, abi::kCommittedTriangle);
        if (!FirstHit) return committed.add(position);
      } else {
        query.potential = hit;
        query.state = withCandidate(query.state);
        slot.triangleRay.lanesDone = kWholeLeaf;
      }
      rays.items[position] = ray + kStopped;
    });
  }

  // A hit without flags.
  abi::Hit placeOf(const Slot& slot, size_t crossing, size_t lane) const {
    const auto& leaf = slot.inHand<abi::TriangleLeaf>();
    uint32_t geometry = leaf.geometries[lane], primitive = leaf.primitives[lane];
    abi::Hit hit = hitOn(slot, geometry, primitive & abi::kPrimitiveIndexMask, found_.t[crossing], 0);
    size_t rotation = primitive >> abi::kRotationShift;
    hit.u = found_.weights[rotation + 1][crossing];
    hit.v = found_.weights[rotation][crossing];
    return hit;
  }

  // Its flags are the whole verdict. A microtriangle's opacity takes the place of the geometry's.
  abi::Hit hitAt(const Slot& slot, size_t crossing, size_t lane) const {
    abi::Hit hit = placeOf(slot, crossing, lane);
    uint32_t geometry = slot.inHand<abi::TriangleLeaf>().geometries[lane];
    if (hasMicromaps_) [[unlikely]]
      geometry = (found_.microStates[crossing] == abi::kMicroOpaque) * abi::kGeometryOpaque
                 << abi::kGeometryFlagsShift;
    hit.flags = Verdicts::of(slot).on(geometry, found_.alongNormal[crossing]);
    return hit;
  }

  // Rows are a little longer than they need be, so that they start in different sets of the cache.
  static constexpr size_t kRowLength = kMostTests + 48;

  struct {
    float weights[3][kRowLength], firstZ[kRowLength], secondZ[kRowLength];
  } edges_ alignas(64);  // by test
  struct {
    float weights[4][kRowLength];  // of corners 2, 1, 0 and 2, so that a rotation finds its two side by side
    float t[kRowLength];
    uint32_t alongNormal[kRowLength];
    uint32_t microStates[kRowLength];  // of hits, if any leaf has micromaps
  } found_ alignas(64);                // by crossing
  Tests crossings_;                    // tests
  Tests hits_;                         // crossings
  Tests committed_;                    // positions of rays
  bool hasMicromaps_;                  // in the leaves in hand
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
