// Takes rays that share an origin and an octant through a bottom level together.
//
// Such rays all meet a tree's leaves in one order, and each visits a leaf just if its own test of the leaf's
// box passes. So a packet changes no result, and a ray can leave it at any time with the stack that it would
// have had.
#pragma once

#include "cpu/traversal/leaves.h"
#include "cpu/traversal/nodes.h"
#include "cpu/traversal/queue.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

constexpr size_t kPacketSize = 64;
using PacketRays = Queue<Slot, kPacketSize>;

class Packet {
 public:
  // A bit for each ray.
  using RaySet = uint64_t;

  // The rays are closest-hit rays with one tMin, which have just entered one instance.
  explicit Packet(const PacketRays& rays)
      : slots_(rays.items),
        width_((rays.size + 7) / 8 * 8),
        members_(~RaySet{0} >> (kPacketSize - rays.size)) {
    const Slot& first = *slots_[0];
    body_ = first.bodies[0];
    root_ = first.stack[first.depth - 1];
    octant_ = octantOf(first.boxRays[0]);
    tMin_ = first.tMin();
    for (size_t i = 0; i < rays.size; ++i) --slots_[i]->depth;
    loadRays(rays.size);
  }

  // Returns the rays that went through to the end. The others have a candidate or a stack of their own.
  RaySet run() {
    visit(root_, members_);
    while (depth_ != 0 && members_ != 0) {
      if (entries_[--depth_] > farthest_) continue;
      if (RaySet rays = raysMeeting(depth_)) {
        if (abi::isNode(children_[depth_]) && __builtin_popcountll(rays) <= kFewRays)
          release(rays, depth_ + 1);
        else
          visit(children_[depth_], rays);
      }
    }
    return members_;
  }

 private:
  static constexpr size_t kCapacity = abi::kMaxWaitingInBottom + 16;
  // So few rays get through a subtree sooner in the stream.
  static constexpr int kFewRays = 4;

  // The floats of a BoxRay.
  enum Field : size_t { kScale = 0, kOffset = 4, kTMax = 7, kFields = 8 };

  void loadRays(size_t count) {
    Int8 least = INT32_MAX, most = 0;
    for (size_t first = 0; first < count; first += 8) {
      Float8 rows[8];
      for (size_t i = 0; i < 8; ++i) {
        rows[i] = load<Float8>(slots_[first + i < count ? first + i : 0]->boxRays);
        least = min(least, asOrdered(abs(rows[i])));
        most = max(most, asOrdered(abs(rows[i])));
      }
      transpose(rows);
      for (size_t field = 0; field < kFields; ++field) store(&fields_[field][first], rows[field]);
    }
    for (size_t spare = count; spare < width_; ++spare) fields_[kTMax][spare] = 0;
    farthest_ = most[kTMax];

    // Two rays that enter each box no later, and leave it no sooner, than any member.
    Float4 origin = load<Float4>(slots_[0]->query.objectRay.origin), signs = load<Float4>(slots_[0]->boxRays);
    Float4 nudge = __builtin_elementwise_copysign(origin * abi::kBoxMargin, signs);
    nearScale_ = __builtin_elementwise_copysign(bitCast<Float8>(least).lo, signs);
    farScale_ = __builtin_elementwise_copysign(bitCast<Float8>(most).lo, signs);
    nearOffset_ = -(origin + nudge) * nearScale_;
    farOffset_ = -(origin - nudge) * farScale_;
  }

  RaySet raysMeeting(size_t child) const {
    Boxes box = boxesFrom([&](size_t axis, size_t upper) { return Float8(planes_[axis][upper][child]); });
    RaySet missed = 0;
    for (size_t first = 0; first < width_; first += 8) {
      auto field = [&](size_t i) { return load<Float8>(&fields_[i][first]); };
      BoxRays rays{{field(kScale), field(kScale + 1), field(kScale + 2)},
                   tMin_,
                   {field(kOffset), field(kOffset + 1), field(kOffset + 2)},
                   field(kTMax)};
      missed |= RaySet{signsOf(testBoxes(box, rays).missed)} << first;
    }
    return members_ & ~missed;
  }

  static void forEach(RaySet rays, const auto& visit) {
    for (; rays; rays &= rays - 1) visit(__builtin_ctzll(rays));
  }

  void visit(abi::Child child, RaySet rays) {
    const std::byte* part = body_ + abi::offsetOf(child);
    if (abi::isNode(child)) return pushChildren(*reinterpret_cast<const abi::Node*>(part));
    PacketRays visitors;
    forEach(rays, [&](size_t ray) {
      slots_[ray]->inHand = part;
      visitors.add(slots_[ray]);
    });
    if (abi::kindOf(child) == abi::kChildTriangles)
      visitLeaves<false>(visitors, [](Slot& slot) -> Slot& { return slot; }, [](Slot&, bool) {});
    else
      visitors.drain(decideBox);
    RaySet stopped = 0;
    forEach(rays, [&](size_t ray) {
      fields_[kTMax][ray] = slots_[ray]->tMax();
      stopped |= RaySet{hasCandidate(*slots_[ray])} << ray;
    });
    release(stopped, depth_);
    Int8 farthest = 0;
    for (size_t first = 0; first < width_; first += 8)
      farthest = max(farthest, load<Int8>(&fields_[kTMax][first]));
    farthest_ = __builtin_reduce_max(farthest);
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
    uint32_t dropped = signsOf(permute(entries > exits, order));
    Int8 lanes = permute(order, lanesWithout(dropped));
    for (uint32_t axis = 0; axis < 3; ++axis)
      for (uint32_t side = 0; side < 2; ++side)
        store(&planes_[axis][side][depth_], permute(load<Int8>(node.planes[axis][side]), lanes));
    store(entries_ + depth_, permute(entries, lanes));
    store(children_ + depth_, permute(load<Int8>(node.children), lanes));
    size_t first = depth_;
    depth_ += countWithout(dropped);
    for (size_t i = first; i < depth_; ++i) prefetchBlock(body_ + abi::offsetOf(children_[i]));
  }

  // Gives each ray those of the lowest `count` children on the stack that it meets.
  void release(RaySet rays, size_t count) {
    members_ &= ~rays;
    forEach(rays, [&](size_t ray) {
      Slot& slot = *slots_[ray];
      fields_[kTMax][ray] = 0;
      for (size_t first = 0; first < count; first += 8) {
        Boxes boxes =
            boxesFrom([&](size_t axis, size_t upper) { return load<Float8>(&planes_[axis][upper][first]); });
        auto [entries, missed] = testBoxes(boxes, spread(slot.boxRays[0]));
        slot.depth = pushKept(slot, slot.depth, load<Int8>(children_ + first), entries,
                              signsOf(missed) | lanesFrom(count - first));
      }
    });
  }

  Slot* const* slots_;
  size_t width_;  // the number of rays, rounded up to whole vectors
  RaySet members_;
  const std::byte* body_;
  abi::Child root_;
  float tMin_;
  uint32_t octant_;
  int32_t farthest_;  // of the members' far limits, as asOrdered gives it
  Float4 nearScale_, nearOffset_, farScale_, farOffset_;
  alignas(Float8) float fields_[kFields][kPacketSize];

  size_t depth_ = 0;
  abi::Child children_[kCapacity];
  int32_t entries_[kCapacity];
  float planes_[3][2][kCapacity];
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
