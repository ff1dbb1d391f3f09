// Rays wait in one queue for each kind of step. A queue is drained in a loop whose iterations are
// independent, so the processor overlaps them, and what a ray needs next is prefetched while the others take
// their turn.
#pragma once

#include "cpu/traversal/rays.h"
#include "cpu/traversal/roots.h"
#include "cpu/traversal/triangles.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// The slots of one call are taken this many at a time.
constexpr size_t kBatchSize = 512;
using Batch = Queue<kBatchSize>;

struct Arrivals {
  Batch fresh, resumed;
  Batch underWay;  // with a stack, and nothing in hand
};

// Advances rays that all have kRayFirstHit, or all lack it. With `Counts`, each slot is a CountedSlot.
template <bool FirstHit, bool Counts = false>
class Stream {
 public:
  Stream(Slots slots, TriangleTests& triangleTests) : slots_(slots), triangleTests_(triangleTests) {}

  // Pauses the last `stragglers` rays.
  void run(Arrivals& arrivals, size_t stragglers) {
    for (;;) {
      size_t room = kWindow - ready_.size - nodes_.size - leaves_.size - boxes_.size - instances_.size;
      if (room >= kWorthAdmitting && admit(arrivals, room) >= kWindow - stragglers) break;
      visitNodes();
      size_t least = shaderlib::lesser(kWorthwhile, nodes_.size + 1);
      if (instances_.size >= least) visitInstances();
      if (leaves_.size >= least) visitTriangles();
      if (boxes_.size >= least) visitBoxes();
    }
    pause();
  }

 private:
  // Rays in flight: enough to hide a miss, and few enough for the first-level cache.
  static constexpr size_t kWindow = kMostTogether;
  // Other steps than nodes wait for this many rays, as the end of each loop is mispredicted.
  static constexpr size_t kWorthwhile = 20, kWorthAdmitting = 16;
  // A ray is routed this many rays after its node step, when that step's long chain of results is complete.
  static constexpr size_t kLag = 8;

  // A ray's tag for each kind of child in hand. A node's is the offset of its level's BoxRay.
  static constexpr uint32_t kTags[] = {
      0, sizeof(BoxRay), abi::kChildTriangles, abi::kChildNone, abi::kChildBox, abi::kChildInstance};

  void countSteps(const Rays& rays) {
    if constexpr (Counts)
      for (size_t i = 0; i < rays.size; ++i)
        ++*reinterpret_cast<uint32_t*>(&slots_[rays.items[i] & ~kTagMask] + 1);
  }

  // Takes the ray's next child in hand, and returns the ray with its tag.
  static uint32_t pop(Slots slots, uint32_t ray) {
    Slot& slot = slots[ray];
    abi::Child child = slot.stack[--slot.depth];
    size_t kind = abi::kindOf(child);
    slot.cursor.inHand = slot.cursor.bodies[kind & 1] + abi::offsetOf(child);
    prefetchBlock(slot.cursor.inHand);
    return ray + kTags[kind];
  }

  // Queues tagged rays for their steps. One that has popped the end marker joins no queue.
  void sort(Int8 tagged, LaneSet lanes) {
    Int8 rays = tagged & ~kTagMask;
    nodes_.add(tagged, lanes & lanesWith(tagged, abi::kChildKindMask, 0));
    leaves_.add(rays, lanes & lanesWith(tagged, kTagMask, abi::kChildTriangles));
    static_assert(abi::kChildInstance == (abi::kChildBox | 1));
    LaneSet records = lanes & lanesWith(tagged, abi::kChildBox, abi::kChildBox);
    hasRecords_ |= records != 0;
    if (!hasRecords_) return;
    LaneSet instances = records & lanesWith(tagged, 1, 1);
    boxes_.add(rays, records ^ instances);
    instances_.add(rays, instances);
  }

  // Finishes the steps that rays have in hand, so that their stacks tell all.
  void pause() {
    if (instances_.size) visitInstances();
    if (leaves_.size) visitTriangles();
    if (boxes_.size) visitBoxes();
    nodes_.drain([&](uint32_t ray) { ready_.add(visitNode(slots_, ray)); });
    ready_.drain([&](uint32_t ray) { slots_[ray].query.state = paused(slots_[ray].query.state); });
  }

  // Returns the ray without its tag.
  static uint32_t visitNode(Slots slots, uint32_t tagged) {
    uint32_t ray = tagged & ~kTagMask;
    const std::byte* boxRay = slots.base + tagged + offsetof(Slot, boxRays);
    pushChildren<FirstHit>(slots[ray], *reinterpret_cast<const BoxRay*>(boxRay));
    return ray;
  }

  // Returns the room that is left.
  [[gnu::noinline]] size_t admit(Arrivals& arrivals, size_t room) {
    auto take = [&](const Batch& batch, size_t& taken, const auto& admitSome) {
      size_t left = batch.size - taken, count = left <= room ? left : room & -8;
      if (count != 0) admitSome(batch.items + taken, count);
      taken += count;
      room -= count;
    };
    take(arrivals.underWay, underWayTaken_, [&](const uint32_t* rays, size_t count) {
      for (size_t i = 0; i < count; ++i) {
        slots_[rays[i]].query.state = presumedDone(slots_[rays[i]].query.state);
        ready_.add(rays[i]);
      }
    });
    take(arrivals.resumed, resumedTaken_, [&](const uint32_t* rays, size_t count) { resume(rays, count); });
    take(arrivals.fresh, freshTaken_, [&](const uint32_t* rays, size_t count) { start(rays, count); });
    return room;
  }

  [[gnu::noinline]] void start(const uint32_t* rays, size_t count) {
    const Slots slots = slots_;
    Rays inTop, inBottom;
    for (size_t i = 0; i < count;) {
      const Opening opening(slots[rays[i]].query);
      abi::ChildKind kind = abi::kindOf(opening.root());
      Rays& level = kind == abi::kChildTopNode ? inTop : inBottom;
      size_t size = level.size;
      do {
        opening.start(slots[rays[i]]);
        level.items[size++] = rays[i++] + kTags[kind];
      } while (i < count && opening.suits(slots[rays[i]].query));
      if (kind != abi::kChildNone) level.size = size;
    }
    inTop.drainGroups([&](const uint32_t* group, LaneSet lanes) {
      const Slots byTaggedRay{slots.base - kTags[abi::kChildTopNode]};
      nodes_.add(load<Int8>(group), lanes & prepareForTop(byTaggedRay, group));
    });
    enterBottom(inBottom);
  }

  // Takes tagged rays with an instance's root in hand.
  [[gnu::noinline]] void enterBottom(Rays& rays) {
    const Slots slots = slots_;
    rays.drainGroups([&](const uint32_t* group, LaneSet lanes) {
      Int8 tagged = load<Int8>(group), untagged = tagged & ~kTagMask;
      uint32_t numbers[8];
      for (size_t i = 0; i < 8; ++i) numbers[i] = group[i] & ~kTagMask;
      auto instanceOf = [&](size_t i) { return slots[numbers[i]].cursor.instance; };
      LaneSet valid = prepareForBottom(slots, numbers, instanceOf);
      LaneSet atNode = lanes & valid & signsOf(tagged == untagged);
      if (atNode == lanes) return nodes_.add(tagged, lanes);
      sort(tagged, lanes & valid);
      ready_.add(untagged, lanes & ~valid);
    });
  }

  [[gnu::noinline]] void resume(const uint32_t* rays, size_t count) {
    const Slots slots = slots_;
    Appender ready(ready_), leaves(leaves_);
    for (size_t i = 0; i < count; ++i) {
      Slot& slot = slots[rays[i]];
      abi::QueryRecord& query = slot.query;
      bool commits = (query.state & abi::kStateControlMask) == abi::kControlCommit;
      store(&query.committed, load<Float8>(commits ? &query.potential : &query.committed));
      query.state = presumedDone(query.state);
      bool goesOn = !FirstHit || statusOf(slot) == abi::kCommittedNothing;
      // A shader may have committed any distance, even NaN.
      bool hasMore = FirstHit || shorten(slot, shaderlib::lesser(abs(query.committed.t), slot.tMax()));
      if (slot.triangleRay.lanesDone != kWholeLeaf) [[unlikely]] {
        leaves.add(rays[i], goesOn);
      } else {
        slot.triangleRay.lanesDone = 0;
        ready.add(rays[i], goesOn & hasMore);
      }
    }
  }

  // Also takes the ready rays to their next steps, but for the last few.
  [[gnu::noinline]] void visitNodes() {
    countSteps(nodes_);
    const Slots slots = slots_;
    uint32_t* rays = ready_.items;
    size_t count = nodes_.size, waiting = ready_.size;
    size_t lag = count < kLag ? 0 : shaderlib::lesser(waiting, kLag), popped = waiting - lag;
    for (size_t i = 0; i < popped; ++i) rays[i] = pop(slots, rays[i]);
    for (size_t i = 0; i < count; ++i) {
      rays[waiting + i] = visitNode(slots, nodes_.items[i]);
      rays[popped + i] = pop(slots, rays[popped + i]);
    }
    nodes_.size = 0;
    ready_.size = popped + count;
    Int8 left = load<Int8>(rays + ready_.size);
    ready_.drainGroups([&](const uint32_t* group, LaneSet lanes) { sort(load<Int8>(group), lanes); });
    store(rays, left);
    ready_.size = lag;
  }

  [[gnu::noinline]] void visitTriangles() {
    countSteps(leaves_);
    const Slots slots = slots_;
    triangleTests_.run<FirstHit>(slots, leaves_);
    if (!FirstHit)
      triangleTests_.forEachCommitted([&](uint32_t position) {
        Slot& slot = slots[leaves_.items[position] & ~kStopped];
        leaves_.items[position] |= !shorten(slot, slot.query.committed.t) * kStopped;
      });
    leaves_.drainGroups([&](const uint32_t* group, LaneSet lanes) {
      Int8 rays = load<Int8>(group);
      ready_.add(rays, lanes & lanesWith(rays, kStopped, 0));
    });
  }

  [[gnu::noinline]] void visitBoxes() {
    countSteps(boxes_);
    const Slots slots = slots_;
    boxes_.drain([&](uint32_t ray) {
      if (decideBox(slots[ray])) ready_.add(ray);
    });
  }

  [[gnu::noinline]] void visitInstances() {
    countSteps(instances_);
    const Slots slots = slots_;
    Rays opened;
    {
      Appender next(opened);
      instances_.drain([&](uint32_t ray) {
        Slot& slot = slots[ray];
        abi::Child root = openInstance(slot.cursor, slot.inHand<abi::InstanceRecord>(), slot.query);
        if (root == abi::kChildNone) return ready_.add(ray);
        prefetchBlock(slot.cursor.inHand);
        next.add(ray + kTags[abi::kindOf(root)]);
      });
    }
    enterBottom(opened);
  }

  Slots slots_;
  TriangleTests& triangleTests_;
  size_t freshTaken_ = 0, resumedTaken_ = 0, underWayTaken_ = 0;
  bool hasRecords_ = false;  // never reset, so that the branch on it is predictable
  Rays ready_;               // with nothing in hand
  Rays nodes_;               // tagged
  Rays leaves_, boxes_, instances_;
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
