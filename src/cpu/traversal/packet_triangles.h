// Tests a packet's rays against one leaf, eight rays at a time, and keeps their hits until they leave.
//
// The arithmetic is that of TriangleTests, which gets whatever is rare: a ray on an edge, a tie, a candidate,
// a micromap.
#pragma once

#include "cpu/traversal/bundle.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

class PacketTriangles {
 public:
  explicit PacketTriangles(Bundle& bundle) : bundle_(bundle) {}

  TriangleRays& raysOfGroup(size_t group) { return rays_[group]; }

  // Once the groups' rays are filled in. It serves those whose longest axis is the first member's.
  void prepare(RaySet members) {
    const Slot& first = bundle_[__builtin_ctzll(members)];
    leader_ = first.triangleRay;
    tMin_ = first.tMin();
    instance_ = reinterpret_cast<uint64_t>(&first.cursor.instance->info);
    verdicts_ = Verdicts::of(first);
    forEachGroup(members, [&](size_t group, LaneSet) {
      served_ |= raysOf(signsOf(rays_[group].rows == load<int32_t>(leader_.rows)), group);
    });
  }

  // Returns the rays that it has left undecided.
  [[gnu::noinline]] RaySet visit(const abi::TriangleLeaf& leaf, RaySet rays) {
    Corners corners = relativeCorners(leaf);
    size_t pairs = countOf(signsOf(load<Int4>(leaf.primitives) != int32_t(abi::kNoPrimitive)));
    Int8 crossed[kBundleGroups];
    RaySet crossing = 0, undecided = rays & ~served_;
    forEachGroup(rays & served_, [&](size_t group, LaneSet lanes) {
      crossed[group] = crossedLanes(corners, pairs, rays_[group]) & masksOf(lanes);
      crossing |= raysOf(signsOf(crossed[group] != 0), group);
    });
    if (!(verdicts_.on(leaf.geometries[0], 0u) & abi::kHitOpaque) ||
        lanesWith(load<Int8>(leaf.geometries), kHasMicromap, kHasMicromap))
      return undecided | crossing;
    while (RaySet waiting = crossing) {
      crossing = 0;
      forEachGroup(waiting, [&](size_t group, LaneSet) {
        Int8 lowest = crossed[group] & -crossed[group];
        Int8 unsure = decide(leaf, corners, group, lowest);
        undecided |= raysOf(signsOf(unsure), group);
        crossed[group] &= ~(lowest | unsure);
        crossing |= raysOf(signsOf(crossed[group] != 0), group);
      });
    }
    return undecided;
  }

  // Brings the rays' slots up to date.
  [[gnu::noinline]] void flush(RaySet rays) {
    forEachGroup(rays & unflushed_, [&](size_t group, LaneSet lanes) {
      const Hits& from = hits_[group];
      abi::Hit hits[8];
      storeColumns({bitCast<float>(uint32_t(instance_)), bitCast<float>(uint32_t(instance_ >> 32)),
                    from.geometry, from.primitive},
                   [&](size_t i) { return &hits[i].instance; });
      storeColumns({bundle_.tMax[group], from.u, from.v, from.flags}, [&](size_t i) { return &hits[i].t; });
      const Slots slots = bundle_.slots;
      forEach(lanes, [&](size_t lane) {
        Slot& slot = slots[bundle_.rays[8 * group + lane]];
        store(&slot.query.committed.instance, settled(load<Float4>(&hits[lane].instance)));
        store(&slot.query.committed.t, settled(load<Float4>(&hits[lane].t)));
        slot.query.state = withStatus(slot.query.state, abi::kCommittedTriangle);
        setFarLimit(slot, hits[lane].t);
      });
    });
    unflushed_ &= ~rays;
  }

 private:
  using Point = shaderlib::Point<Float8>;

  // Each lane's first and second, seen from the origin.
  struct Corners {
    Point first, second;
  };

  // The words of an abi::Hit. Its distance is the bundle's far limit.
  struct Hits {
    Float8 geometry, primitive, u, v, flags;
  };

  Corners relativeCorners(const abi::TriangleLeaf& leaf) const {
    auto corner = [&](size_t index) {
      return shaderlib::seenFrom(leader_.sheared.origin,
                                 rotatedCorner<Float8>(leader_, leaf, index * sizeof(Float8)));
    };
    return {corner(0), corner(1)};
  }

  // For each ray, a bit for each triangle that its line may cross.
  static Int8 crossedLanes(const Corners& corners, size_t pairs, const TriangleRays& rays) {
    auto sheared = [&](const Point& corner, size_t lane) {
      auto spread = [&](const Float8& v) { return Float8(reinterpret_cast<const float*>(&v)[lane]); };
      return shaderlib::shear({spread(corner.x), spread(corner.y), spread(corner.z)}, rays.slopeX,
                              rays.slopeY);
    };
    auto crosses = [](const Point& a, const Point& b, const Point& c) {
      return shaderlib::clearanceOf(shaderlib::weigh(a, b, c)) >= 0;
    };
    Int8 crossed = 0;
    for (size_t pair = pairs; pair-- > 0;) {
      size_t partner = pair + abi::kPairsPerLeaf;
      Point a = sheared(corners.first, pair), b = sheared(corners.second, pair);
      Point c = sheared(corners.first, partner), d = sheared(corners.second, partner);
      // Shifts the earlier bits up. A true comparison is -1.
      crossed = (crossed + crossed - crosses(a, b, c)) | (crosses(c, d, a) & 1 << abi::kPairsPerLeaf);
    }
    return crossed;
  }

  // Commits each ray's triangle, given by one bit or none, if it is hit. Returns where it cannot tell.
  Int8 decide(const abi::TriangleLeaf& leaf, const Corners& corners, size_t group, Int8 bits) {
    const TriangleRays& rays = rays_[group];
    Int8 lanes = numberOfBit(bits);
    auto sheared = [&](const Point& corner, Int8 from) {
      return shaderlib::shear({permute(corner.x, from), permute(corner.y, from), permute(corner.z, from)},
                              rays.slopeX, rays.slopeY);
    };
    Point a = sheared(corners.first, lanes), b = sheared(corners.second, lanes);
    Point c = sheared(corners.first, lanes ^ abi::kPairsPerLeaf);
    shaderlib::Weights<Float8> weights = shaderlib::weigh(a, b, c);
    Float8 sum = shaderlib::sumOf(weights), tMax = bundle_.tMax[group];
    Float8 t = shaderlib::distanceOf(weights, sum, a.z, b.z, c.z, rays.directionZ);

    Int8 geometry = permute(load<Int8>(leaf.geometries), lanes);
    Int8 primitive = permute(load<Int8>(leaf.primitives), lanes);
    Int8 verdict = verdicts_.on(geometry, shaderlib::runsAlongNormal(sum, rays.directionZ) & 1);
    Int8 counts = (t > tMin_) & (t <= tMax) & (verdict < int32_t{kCulledByOpacity});
    Int8 isCandidate = (verdict & int32_t{abi::kHitOpaque}) == 0;
    Int8 unsure = settled((bits != 0) &
                          ((shaderlib::clearanceOf(weights) == 0) | (counts & (isCandidate | (t == tMax)))));
    Int8 commits = settled((bits != 0) & counts & ~unsure);

    // The two bits of the rotation, as signs.
    static_assert(abi::kRotationShift == 30);
    auto rotated = [&](size_t corner) {
      Float8 once = select(primitive << 1, weights.of[(corner + 2) % 3], weights.of[corner]);
      return abs(select(primitive, weights.of[(corner + 1) % 3], once) / sum);
    };
    auto keep = [&](Float8& field, auto value) {
      field = settled(select(commits, bitCast<Float8>(value), field));
    };
    Hits& hits = hits_[group];
    keep(bundle_.tMax[group], t);
    keep(hits.geometry, geometry & abi::kGeometryIndexMask);
    keep(hits.primitive, primitive & abi::kPrimitiveIndexMask);
    keep(hits.u, rotated(1));
    keep(hits.v, rotated(2));
    keep(hits.flags, verdict);
    unflushed_ |= raysOf(signsOf(commits), group);
    return unsure;
  }

  Bundle& bundle_;
  TriangleRay leader_;
  float tMin_;
  uint64_t instance_;
  Verdicts verdicts_;
  RaySet served_ = 0, unflushed_ = 0;
  TriangleRays rays_[kBundleGroups];
  Hits hits_[kBundleGroups];
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
