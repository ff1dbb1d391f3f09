// Rays wait in one queue for each kind of step. A queue is drained in a loop whose iterations are
// independent, so the processor overlaps them, and what a ray needs next is prefetched while the others take
// their turn.
#include "cpu/traversal/leaves.h"
#include "cpu/traversal/nodes.h"
#include "cpu/traversal/rays.h"

namespace rl::cpu::RL_INSTRUCTION_SET {
namespace {

// Rays in flight: enough to hide a miss, and few enough for the first-level cache.
constexpr size_t kWindow = 48;
// A queue other than the nodes' waits until it has this many rays, as the end of each loop is mispredicted.
constexpr size_t kWorthwhile = 12;
// Slots that are sorted at a time.
constexpr size_t kBatch = 512;

template <size_t Capacity>
struct Queue {
  Slot* slots[Capacity + 1];
  size_t size = 0;

  void add(Slot* slot, bool wanted = true) {
    slots[size] = slot;
    size += wanted;
  }

  template <class Visit>
  [[gnu::always_inline]] void drain(const Visit& visit) {
    for (size_t i = 0, count = size; i < count; ++i) visit(*slots[i]);
    size = 0;
  }
};

struct Arrivals {
  Queue<kBatch> fresh, resumed;
};

template <bool FirstHit>
class Stream {
 public:
  void run(Arrivals& arrivals) {
    Slot **fresh = arrivals.fresh.slots, **freshEnd = fresh + arrivals.fresh.size;
    Slot **resumed = arrivals.resumed.slots, **resumedEnd = resumed + arrivals.resumed.size;
    for (;;) {
      size_t room = kWindow - ready_.size - nodes_.size - leaves_.size - records_.size;
      if (room >= kWorthwhile) {
        for (; room && resumed != resumedEnd; --room) resume(**resumed++);
        for (; room && fresh != freshEnd; --room) {
          start(**fresh);
          ready_.add(*fresh++);
        }
        if (room == kWindow) return;
      }
      route();
      bool starved = nodes_.size < kWorthwhile;
      nodes_.drain([&](Slot& slot) {
        visitNode<FirstHit>(slot);
        ready_.add(&slot);
      });
      if (starved || leaves_.size >= kWorthwhile) visitLeaves();
      if (starved || records_.size >= kWorthwhile) visitRecords();
    }
  }

 private:
  void resume(Slot& slot) {
    abi::QueryRecord& query = slot.query;
    if ((query.state & abi::kStateControlMask) == abi::kControlCommit) query.committed = query.potential;
    presumeDone(slot);
    if (FirstHit && statusOf(slot) != abi::kCommittedNothing) return;
    if (!FirstHit && query.committed.t != slot.tMax) {
      if (!(query.committed.t >= slot.tMin)) return;
      shorten(slot, query.committed.t + 0.f);
    }
    bool goesOn = true;
    if (slot.lanesLeft) {
      LeafTest test;
      testLeaf(slot, test);
      test.lanes &= slot.lanesLeft;
      goesOn = decideTriangles<FirstHit>(test);
    }
    ready_.add(&slot, goesOn);
  }

  // Pops each ready ray's next child, and queues the ray for it. A ray that pops the end marker joins no
  // queue.
  void route() {
    size_t nodes = nodes_.size, leaves = leaves_.size, records = records_.size;
    ready_.drain([&](Slot& slot) {
      abi::Child child = slot.stack[--slot.depth];
      uint32_t kind = abi::kindOf(child), level = kind & 1;
      const std::byte* next = slot.boxRays[level].body + abi::offsetOf(child);
      slot.inHand = next;
      slot.level = level;
      for (uint32_t line = 0; line < abi::kBlockSize; line += 64) __builtin_prefetch(next + line);
      nodes_.slots[nodes] = leaves_.slots[leaves] = records_.slots[records] = &slot;
      nodes += kind <= abi::kChildTopNode;
      leaves += kind == abi::kChildTriangles;
      records += kind >= abi::kChildBox;
    });
    nodes_.size = nodes, leaves_.size = leaves, records_.size = records;
  }

  void visitLeaves() {
    LeafTest tests[kWindow];
    LeafTest* end = tests;
    leaves_.drain([&](Slot& slot) {
      testLeaf(slot, *end);
      bool hit = end->lanes != 0;
      ready_.add(&slot, !hit);
      end += hit;
    });
    for (LeafTest* test = tests; test != end; ++test)
      ready_.add(test->slot, decideTriangles<FirstHit>(*test));
  }

  void visitRecords() {
    Queue<kWindow> boxes, instances;
    records_.drain([&](Slot& slot) {
      boxes.add(&slot, slot.level == 0);
      instances.add(&slot, slot.level != 0);
    });
    boxes.drain([&](Slot& slot) { ready_.add(&slot, decideBox(slot)); });
    instances.drain([&](Slot& slot) {
      enterInstance(slot);
      ready_.add(&slot);
    });
  }

  Queue<kWindow> ready_, nodes_, leaves_, records_;
};

}  // namespace

void traverse(std::byte* base, const uint32_t* slots, size_t count) {
  for (size_t first = 0; first < count; first += kBatch) {
    Arrivals closest, firstHit;
    for (size_t i = first; i < count && i < first + kBatch; ++i) {
      auto* slot = reinterpret_cast<Slot*>(base + slots[i]);
      bool fresh = (slot->query.state & abi::kStateControlMask) == abi::kControlInitial;
      bool stopsEarly = slot->query.flags & abi::kRayFirstHit;
      closest.fresh.add(slot, fresh & !stopsEarly);
      closest.resumed.add(slot, !fresh & !stopsEarly);
      firstHit.fresh.add(slot, fresh & stopsEarly);
      firstHit.resumed.add(slot, !fresh & stopsEarly);
    }
    Stream<false>().run(closest);
    Stream<true>().run(firstHit);
  }
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
