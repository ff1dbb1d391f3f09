// Rays wait in one queue for each kind of step. A queue is drained in a loop whose iterations are
// independent, so the processor overlaps them, and what a ray needs next is prefetched while the others take
// their turn.
#pragma once

#include "cpu/traversal/leaves.h"
#include "cpu/traversal/nodes.h"
#include "cpu/traversal/queue.h"
#include "cpu/traversal/rays.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// The slots of one call are taken this many at a time.
constexpr size_t kBatchSize = 512;

struct Arrivals {
  Queue<Slot, kBatchSize> fresh, resumed, underWay;
};

// Advances rays that all have kRayFirstHit, or all lack it.
template <bool FirstHit>
class Stream {
 public:
  void run(Arrivals& arrivals) {
    for (;;) {
      size_t room = kWindow - ready_.size - nodes_.size - leaves_.size - records_.size;
      if (room >= kWorthwhile && admit(arrivals, room) == kWindow) return;
      routeReadyRays();
      bool starved = nodes_.size < kWorthwhile;
      visitNodes();
      if (leaves_.size >= (starved ? 1 : kWorthwhile)) visitTriangles();
      if (records_.size >= (starved ? 1 : kWorthwhile)) visitRecords();
    }
  }

 private:
  // Rays in flight: enough to hide a miss, and few enough for the first-level cache.
  static constexpr size_t kWindow = 48;
  // Other steps than nodes wait for this many rays, as the end of each loop is mispredicted.
  static constexpr size_t kWorthwhile = 12;
  // A ray is routed this many rays after its node step, when that step's long chain of results is complete.
  static constexpr size_t kLag = 8;

  // Pops rays' next children, and queues the rays for them. A ray that pops the end marker joins no queue.
  class Router {
   public:
    explicit Router(Stream& stream)
        : nodes_(stream.nodes_), leaves_(stream.leaves_), records_(stream.records_) {}

    void route(Slot& slot) {
      abi::Child child = slot.stack[--slot.depth];
      size_t kind = abi::kindOf(child), level = kind & 1;
      slot.inHand = slot.bodies[level] + abi::offsetOf(child);
      prefetchBlock(slot.inHand);
      nodes_.add(&slot.boxRays[level], kind <= abi::kChildTopNode);
      leaves_.add(&slot.boxRays[level], kind == abi::kChildTriangles);
      records_.add(&slot.boxRays[level], kind >= abi::kChildBox);
    }

   private:
    Appender<Queue<BoxRay, kWindow>> nodes_, leaves_, records_;
  };

  // Returns the room that is left.
  [[gnu::noinline]] size_t admit(Arrivals& arrivals, size_t room) {
    Appender ready(ready_);
    auto take = [&](const Queue<Slot, kBatchSize>& queue, size_t& taken, const auto& prepare) {
      size_t first = taken, count = queue.size - first < room ? queue.size - first : room;
      for (size_t i = first; i < first + count; ++i) {
        ready.add(queue.items[i], prepare(*queue.items[i]));
      }
      taken += count;
      room -= count;
    };
    take(arrivals.underWay, underWayTaken_, [](Slot&) { return true; });
    take(arrivals.resumed, resumedTaken_, resume);
    size_t first = freshTaken_;
    take(arrivals.fresh, freshTaken_, [](Slot&) { return true; });
    startAll<kWindow>(arrivals.fresh.items + first, freshTaken_ - first);
    return room;
  }

  // Returns whether the ray goes on in this call.
  static bool resume(Slot& slot) {
    abi::QueryRecord& query = slot.query;
    bool commits = (query.state & abi::kStateControlMask) == abi::kControlCommit;
    auto committed = load<Float8>(commits ? &query.potential : &query.committed);
    store(&query.committed, committed);
    presumeDone(slot);
    if (!FirstHit) shorten(slot, shaderlib::lesser(abs(query.committed.t), slot.tMax()));
    bool goesOn = !FirstHit || statusOf(slot) == abi::kCommittedNothing;
    if (slot.triangleRay.lanesLeft == 0 || !goesOn) return goesOn;
    return finishLeaf(slot);
  }

  [[gnu::noinline]] static bool finishLeaf(Slot& slot) {
    LeafTest test;
    testEdges(slot, test);
    testDistances(test);
    test.lanes &= slot.triangleRay.lanesLeft;
    return decideTriangles<FirstHit>(test);
  }

  [[gnu::noinline]] void routeReadyRays() {
    Router router(*this);
    ready_.drain([&](Slot& slot) { router.route(slot); });
  }

  [[gnu::noinline]] void visitNodes() {
    BoxRay** rays = nodes_.items;
    size_t count = nodes_.size, lag = count < kLag ? count : kLag;
    nodes_.size = 0;
    Router router(*this);
    for (size_t i = 0; i < lag; ++i) visitNode<FirstHit>(*rays[i]);
    for (size_t i = lag; i < count; ++i) {
      visitNode<FirstHit>(*rays[i]);
      router.route(slotOf(*rays[i - kLag]));
    }
    Appender ready(ready_);
    for (size_t i = count - lag; i < count; ++i) ready.add(&slotOf(*rays[i]));
  }

  [[gnu::noinline]] void visitTriangles() {
    Appender ready(ready_);
    visitLeaves<FirstHit>(leaves_, slotOf, [&](Slot& slot, bool goesOn) { ready.add(&slot, goesOn); });
  }

  [[gnu::noinline]] void visitRecords() {
    Queue<Slot, kWindow> boxes, instances;
    records_.drain([&](BoxRay& ray) {
      Slot& slot = slotOf(ray);
      boxes.add(&slot, &ray == slot.boxRays);
      instances.add(&slot, &ray != slot.boxRays);
    });
    Appender ready(ready_);
    boxes.drain([&](Slot& slot) { ready.add(&slot, decideBox(slot)); });
    for (size_t i = 0; i < instances.size; ++i) ready.add(instances.items[i]);
    enterInstances(instances);
  }

  size_t freshTaken_ = 0, resumedTaken_ = 0, underWayTaken_ = 0;
  Queue<Slot, kWindow> ready_;
  Queue<BoxRay, kWindow> nodes_, leaves_, records_;
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
