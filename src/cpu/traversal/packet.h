// Takes rays that share an origin and an octant through a level together.
//
// Such rays all meet a tree's leaves in one order, and each visits a leaf just if its own test of the leaf's
// box passes. So a packet changes no result, and a ray can leave it at any time with the stack that it would
// have had.
#pragma once

#include "cpu/traversal/packet_triangles.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

template <Level Of>
class Packet {
 public:
  Packet(Bundle& bundle, const Cursor& cursor, Packet<kTop>* above = nullptr)
      : bundle_(bundle), cursor_(cursor), above_(above), groups_((bundle.size + 7) / 8) {}

  // Each ray goes through to the end, or leaves with a candidate or a stack of its own.
  [[gnu::noinline]] void run(abi::Child root, RaySet rays) {
    members_ = prepare(rays);
    if (!members_) return;
    furnishAnew(members_ & -members_);  // the first member speaks for all
    octant_ = octantOf(bundle_[__builtin_ctzll(members_)].boxRays[Of]);
    if (RaySet strays = members_ & inOtherOctants()) sendOff(strays, root);
    enclose();
    if (Of == kBottom) triangles_.prepare(members_);
    visit(root, members_);
    while (depth_ != 0 && members_ != 0) {
      if (entries_[--depth_] >= farthest_) continue;
      if (RaySet meeting = raysMeeting(depth_)) {
        if (countOf(meeting) <= fewRaysFor(children_[depth_]))
          release(meeting, depth_ + 1);
        else
          visit(children_[depth_], meeting);
      }
    }
    triangles_.flush(members_);
  }

  // Gives each ray those of the lowest `count` children on the stack that it meets.
  [[gnu::noinline]] void handOver(RaySet rays, size_t count) {
    members_ &= ~rays;
    triangles_.flush(rays);
    furnish(rays);
    if (above_) above_->handOver(rays, above_->depth());
    const Slots slots = bundle_.slots;
    for (size_t first = 0; first < count; first += 8) {
      Boxes boxes =
          boxesFrom([&](size_t axis, size_t upper) { return load<Float8>(&planes_[axis][upper][first]); });
      Int8 children = load<Int8>(children_ + first);
      LaneSet lanes = firstLanes(count - first);
      forEach(rays, [&](size_t ray) {
        Slot& slot = slots[bundle_.rays[ray]];
        auto [entries, met] = testBoxes(boxes, spread(slot.boxRays[Of]));
        slot.depth = pushLanes(slot, slot.depth, children, entries, signsOf(met) & lanes);
      });
    }
  }

  size_t depth() const { return depth_; }

 private:
  friend class Packet<kBottom>;

  static constexpr size_t kCapacity = (Of == kTop ? abi::kMaxWaitingInTop : abi::kMaxWaitingInBottom) + 16;

  // So few rays get through a subtree or an instance sooner in the stream.
  static size_t fewRaysFor(abi::Child child) {
    if (Of == kTop) return 8;
    return abi::isNode(child) ? 2 : 0;
  }

  // Calls `visit(group, lanes, numbers)` with the slots of each group. One of the rays stands in for the
  // others.
  void forEachGroupOfSlots(RaySet rays, const auto& visit) const {
    forEachGroup(rays, [&](size_t group, LaneSet lanes) {
      const uint32_t* all = bundle_.rays + 8 * group;
      uint32_t numbers[8];
      store(numbers, masksOf(lanes) < 0 ? load<Int8>(all) : Int8(all[__builtin_ctz(lanes)]));
      visit(group, lanes, numbers);
    });
  }

  // Returns those of the rays that can hit anything.
  RaySet prepare(RaySet rays) {
    RaySet valid = 0;
    forEachGroupOfSlots(rays, [&](size_t group, LaneSet lanes, const uint32_t* numbers) {
      RayGroup own = loadWorldRays(bundle_.slots, numbers);
      if (Of == kBottom) {
        Float8 origin[3];
        own = toObjectSpace(own, [&](size_t axis) {
          const float* row = cursor_.instance->info.worldToObject + 4 * axis;
          return Columns{row[0], row[1], row[2], row[3]};
        });
        triangles_.raysOfGroup(group) = prepareForTriangles(own, origin);
      }
      valid |= raysOf(lanes & prepareForBoxes(own, rays_[group]), group);
      if (!above_) bundle_.tMax[group] = rays_[group].tMax;
    });
    return valid;
  }

  // Gives slots what a lone ray would have in this level. Most rays end in the packet, and never need it.
  void furnish(RaySet rays) {
    if (rays & ~furnished_) furnishAnew((rays | (members_ & wholeGroupsOf(rays))) & ~furnished_);
  }

  [[gnu::noinline]] void furnishAnew(RaySet rays) {
    furnished_ |= rays;
    if (above_) above_->furnish(rays);
    forEach(rays, [&](size_t ray) {
      bundle_[ray].cursor = cursor_;
      if (!above_) Opening::emptyStack(bundle_[ray]);
    });
    forEachGroupOfSlots(rays, [&](size_t, LaneSet, const uint32_t* numbers) {
      if (Of == kTop)
        prepareForTop(bundle_.slots, numbers);
      else
        prepareForBottom(bundle_.slots, numbers, [&](size_t) { return cursor_.instance; });
    });
  }

  RaySet inOtherOctants() const {
    RaySet others = 0;
    for (size_t group = 0; group < groups_; ++group) {
      for (size_t axis = 0; axis < 3; ++axis) {
        LaneSet descending = signsOf(asOrdered(rays_[group].scale[axis]));
        others |= raysOf(descending ^ (octant_ >> axis & 1) * kAllLanes, group);
      }
    }
    return others;
  }

  // Leaves rays to the stream before they have visited the root.
  void sendOff(RaySet rays, abi::Child root) {
    release(rays, 0);
    forEach(rays, [&](size_t ray) {
      Slot& slot = bundle_[ray];
      slot.stack[slot.depth] = root;
      slot.entries[slot.depth++] = -1;
    });
  }

  // Makes two rays that enter each box no later, and leave it no sooner, than any member.
  void enclose() {
    const Slot& first = bundle_[__builtin_ctzll(members_)];
    const abi::Ray& ray = Of == kTop ? first.query.ray : first.query.objectRay;
    tMin_ = first.boxRays[Of].tMin;
    for (size_t axis = 0; axis < 3; ++axis) {
      Int8 least = INT32_MAX, most = 0;
      for (size_t group = 0; group < groups_; ++group) {
        Int8 isMember = masksOf(lanesOf(members_, group)), scale = asOrdered(abs(rays_[group].scale[axis]));
        least = min(least, isMember < 0 ? scale : least);
        most = max(most, isMember & scale);
      }
      float sign = octant_ >> axis & 1 ? -1 : 1, nudge = sign * abs(ray.origin[axis]) * abi::kBoxMargin;
      nearScale_[axis] = sign * bitCast<float>(__builtin_reduce_min(least));
      farScale_[axis] = sign * bitCast<float>(__builtin_reduce_max(most));
      nearOffset_[axis] = -(ray.origin[axis] + nudge) * nearScale_[axis];
      farOffset_[axis] = -(ray.origin[axis] - nudge) * farScale_[axis];
    }
    findFarthest();
  }

  void findFarthest() {
    Int8 farthest = 0;
    for (size_t group = 0; group < groups_; ++group)
      farthest = max(farthest, asOrdered(bundle_.tMax[group]) & masksOf(lanesOf(members_, group)));
    farthest_ = __builtin_reduce_max(farthest);
  }

  // As testBoxes, but the octant tells which planes are the near ones.
  RaySet raysMeeting(size_t child) const {
    Float8 near[3], far[3];
    for (size_t axis = 0; axis < 3; ++axis) {
      near[axis] = planes_[axis][octant_ >> axis & 1][child];
      far[axis] = planes_[axis][~octant_ >> axis & 1][child];
    }
    RaySet meeting = 0;
    for (size_t group = groups_; group-- > 0;) {
      const BoxRays& rays = rays_[group];
      Int8 entries = asOrdered(tMin_), exits = asOrdered(bundle_.tMax[group]);
      for (size_t axis = 0; axis < 3; ++axis) {
        entries = max(entries, asOrdered(fma(near[axis], rays.scale[axis], rays.offset[axis])));
        exits = min(exits, asOrdered(fma(far[axis], rays.scale[axis], rays.offset[axis])));
      }
      meeting = meeting << 8 | signsOf(entries - kEntryMargin < exits);
    }
    return members_ & meeting;
  }

  void visit(abi::Child child, RaySet rays) {
    const std::byte* part = cursor_.bodies[Of] + abi::offsetOf(child);
    if (abi::isNode(child)) return pushChildren(*reinterpret_cast<const abi::Node*>(part));
    if constexpr (Of == kTop)
      visitInstance(*reinterpret_cast<const abi::InstanceRecord*>(part), rays);
    else if (RaySet stopped =
                 abi::kindOf(child) == abi::kChildBox ? visitBox(part, rays) : visitLeaf(part, rays))
      handOver(stopped, depth_);
    findFarthest();
  }

  void visitInstance(const abi::InstanceRecord& instance, RaySet rays) {
    Cursor cursor = cursor_;
    abi::Child root = openInstance(cursor, instance, bundle_[0].query);
    if (root == abi::kChildNone) return;
    Packet<kBottom>(bundle_, cursor, this).run(root, rays);
  }

  // These two return the rays that stop at a candidate.

  RaySet visitBox(const std::byte* box, RaySet rays) {
    furnish(rays);
    bool goOn = true;  // their flags are the same
    forEach(rays, [&](size_t ray) {
      bundle_[ray].cursor.inHand = box;
      goOn = decideBox(bundle_[ray]);
    });
    return goOn ? 0 : rays;
  }

  RaySet visitLeaf(const std::byte* leaf, RaySet rays) {
    rays = triangles_.visit(*reinterpret_cast<const abi::TriangleLeaf*>(leaf), rays);
    return rays ? visitOneByOne(leaf, rays) : 0;
  }

  [[gnu::noinline]] RaySet visitOneByOne(const std::byte* leaf, RaySet rays) {
    triangles_.flush(rays);
    furnish(rays);
    Rays visitors;
    {
      Appender next(visitors);
      forEach(rays, [&](size_t ray) {
        bundle_[ray].cursor.inHand = leaf;
        next.add(bundle_.rays[ray]);
      });
    }
    bundle_.triangleTests.run<false>(bundle_.slots, visitors);
    bundle_.triangleTests.forEachCommitted([&](uint32_t position) {
      Slot& slot = bundle_.slots[visitors.items[position] & ~kStopped];
      setFarLimit(slot, slot.query.committed.t);
    });
    RaySet stopped = 0;
    forEach(rays, [&](size_t ray) {
      bundle_.farLimitOf(ray) = bundle_[ray].tMax();
      stopped |= RaySet{hasCandidate(bundle_[ray])} << ray;
    });
    return stopped;
  }

  void pushChildren(const abi::Node& node) {
    Int8 entries = asOrdered(tMin_), exits = farthest_;
    for (uint32_t axis = 0; axis < 3; ++axis) {
      uint32_t near = octant_ >> axis & 1;
      entries = max(entries, asOrdered(fma(load<Float8>(node.planes[axis][near]), Float8(nearScale_[axis]),
                                           Float8(nearOffset_[axis]))));
      exits = min(exits, asOrdered(fma(load<Float8>(node.planes[axis][near ^ 1]), Float8(farScale_[axis]),
                                       Float8(farOffset_[axis]))));
    }
    entries -= 2 * kEntryMargin;
    Int8 order = unpackLanes(node.order[octant_]);
    LaneSet lanes = signsOf(permute(entries < exits, order));
    Int8 list = permute(order, listOf(lanes));
    for (uint32_t axis = 0; axis < 3; ++axis)
      for (uint32_t side = 0; side < 2; ++side)
        store(&planes_[axis][side][depth_], permute(load<Int8>(node.planes[axis][side]), list));
    store(entries_ + depth_, permute(entries, list));
    store(children_ + depth_, permute(load<Int8>(node.children), list));
    size_t first = depth_;
    depth_ += countOf(lanes);
    for (size_t i = first; i < depth_; ++i) prefetchBlock(cursor_.bodies[Of] + abi::offsetOf(children_[i]));
  }

  // As handOver, for rays that go on in this call.
  void release(RaySet rays, size_t count) {
    handOver(rays, count);
    forEach(rays, [&](size_t ray) { bundle_.underWay.add(bundle_.rays[ray]); });
  }

  Bundle& bundle_;
  Cursor cursor_;
  Packet<kTop>* above_;
  size_t groups_;
  RaySet members_, furnished_ = 0;
  float tMin_;
  uint32_t octant_;
  int32_t farthest_;  // of the members' far limits, as asOrdered gives it
  float nearScale_[3], nearOffset_[3], farScale_[3], farOffset_[3];
  BoxRays rays_[kBundleGroups];
  PacketTriangles triangles_{bundle_};

  size_t depth_ = 0;
  abi::Child children_[kCapacity];
  int32_t entries_[kCapacity];
  float planes_[3][2][kCapacity];
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
