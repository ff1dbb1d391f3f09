#include "cpu/traversal/shuffle.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "abi/tracing.h"
#include "shaderlib/candidates.h"

namespace rl::cpu {
namespace {

using abi::QueryRecord;

struct Meeting {
  uint64_t key;  // its place in the order; never 0
  abi::Hit hit;
  abi::Ray objectRay;
  bool isBox;
};

// A slot has room for only the next few meetings, so a ray with more is listed again.
struct ShuffledSlot {
  static constexpr size_t kCapacity = 24;

  QueryRecord query;
  uint64_t lastKey;
  uint32_t next, count;
  bool hasMore;
  Meeting meetings[kCapacity];
};
static_assert(sizeof(ShuffledSlot) <= abi::kSlotSize);

// One step of SplitMix64.
uint64_t mix(uint64_t state, uint64_t word) {
  uint64_t bits = (state ^ word) + 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

uint32_t controlOf(const QueryRecord& query) { return query.state & abi::kStateControlMask; }

class Lister {
 public:
  Lister(Traverser traverse, uint64_t seed, const QueryRecord& query)
      : traverse_(traverse), query_(query), rayKey_(mix(seed, 0)) {
    for (uint32_t word : std::bit_cast<std::array<uint32_t, 8>>(query.ray)) rayKey_ = mix(rayKey_, word);
  }

  std::vector<Meeting> run() {
    addCandidates(abi::kRayCullOpaque, query_.ray.tMin);
    addCandidates(abi::kRayCullNoOpaque, query_.ray.tMin);
    while (abi::statusOf(probe()) != abi::kCommittedNothing) {
      add(probe().committed, false);
      if (!(query_.flags & abi::kRayFirstHit)) break;
      addCandidates(abi::kRayCullNoOpaque | abi::kRaySkipProcedural, probe().committed.t);
    }
    return std::move(meetings_);
  }

 private:
  QueryRecord& probe() { return *reinterpret_cast<QueryRecord*>(slot_); }

  // Ignores each, and leaves the nearest opaque triangle committed.
  void addCandidates(uint32_t flags, float tMin) {
    probe() = query_;
    probe().ray.tMin = tMin;
    probe().flags = (query_.flags & ~abi::kRayFirstHit) | flags;
    probe().state = abi::kControlInitial;
    while (advance()) add(probe().potential, probe().state & abi::kStateProceduralCandidate);
  }

  // A ray that is alone is never paused.
  bool advance() {
    uint32_t unread[1 + kListSlack], offset = 0;
    ResultLists results;
    std::ranges::fill(results, &unread[0]);
    traverse_(slot_, &offset, 1, results);
    return controlOf(probe()) != abi::kControlDone;
  }

  void add(const abi::Hit& hit, bool isBox) {
    uint64_t key = rayKey_;
    for (uint32_t index :
         {reinterpret_cast<const abi::InstanceInfo*>(hit.instance)->index, hit.geometry, hit.primitive})
      key = mix(key, index);
    meetings_.push_back({key | 1, hit, probe().objectRay, isBox});
  }

  Traverser traverse_;
  const QueryRecord& query_;
  uint64_t rayKey_;
  std::vector<Meeting> meetings_;
  alignas(abi::kSlotAlignment) std::byte slot_[abi::kSlotSize];
};

class Shuffler {
 public:
  Shuffler(Traverser traverse, uint64_t seed, ShuffledSlot& slot)
      : traverse_(traverse), seed_(seed), slot_(slot), query_(slot.query) {}

  TraversalResult run() {
    if (controlOf(query_) != abi::kControlDone) {
      obeyControl();
      while (const Meeting* meeting = goesOn() ? takeNext() : nullptr)
        if (offer(*meeting)) return meeting->isBox ? kProceduralCandidate : kTriangleCandidate;
    }
    if (abi::statusOf(query_) == abi::kCommittedNothing) return kMissed;
    return query_.flags & abi::kRaySkipClosestHit ? kHitWithoutShader : kHit;
  }

 private:
  void obeyControl() {
    if (controlOf(query_) == abi::kControlCommit) query_.committed = query_.potential;
    if (controlOf(query_) == abi::kControlInitial) {
      query_.committed = {.t = query_.ray.tMax};
      query_.state &= ~abi::kStateStatusMask;
      slot_.lastKey = slot_.next = slot_.count = 0;
      slot_.hasMore = true;
    }
    query_.state &= ~(abi::kStateProceduralCandidate | abi::kStateCommittedInPotential);
    query_.state |= abi::kControlDone;
  }

  bool goesOn() const {
    return !(query_.flags & abi::kRayFirstHit) || abi::statusOf(query_) == abi::kCommittedNothing;
  }

  const Meeting* takeNext() {
    if (slot_.next == slot_.count && slot_.hasMore) refill();
    if (slot_.next == slot_.count) return nullptr;
    slot_.lastKey = slot_.meetings[slot_.next].key;
    return &slot_.meetings[slot_.next++];
  }

  void refill() {
    std::vector<Meeting> meetings = Lister(traverse_, seed_, query_).run();
    std::erase_if(meetings, [&](const Meeting& meeting) { return meeting.key <= slot_.lastKey; });
    slot_.next = 0;
    slot_.count =
        std::ranges::partial_sort_copy(meetings, slot_.meetings, {}, &Meeting::key, &Meeting::key).out -
        slot_.meetings;
    slot_.hasMore = slot_.count < meetings.size();
  }

  // Returns whether a shader must judge it. Vulkan lets a box be offered that the ray no longer reaches.
  bool offer(const Meeting& meeting) {
    const abi::Hit& hit = meeting.hit;
    if (!meeting.isBox &&
        !(hit.t <= query_.committed.t && shaderlib::beats(hit, query_.committed, abi::statusOf(query_))))
      return false;
    query_.potential = hit;
    if (!meeting.isBox && (hit.flags & abi::kHitOpaque)) {
      abi::commitTriangle(query_);
      return false;
    }
    query_.objectRay = meeting.objectRay;
    query_.state = (query_.state & ~abi::kStateControlMask) | abi::kControlContinue;
    if (meeting.isBox) {
      query_.potential.t = query_.committed.t;
      query_.state |= abi::kStateProceduralCandidate;
    }
    return true;
  }

  Traverser traverse_;
  uint64_t seed_;
  ShuffledSlot& slot_;
  QueryRecord& query_;
};

}  // namespace

void traverseShuffled(Traverser traverse, uint64_t seed, std::byte* base, std::span<const uint32_t> slots,
                      ResultLists& results) {
  for (uint32_t slot : slots)
    *results[Shuffler(traverse, seed, *reinterpret_cast<ShuffledSlot*>(base + slot)).run()]++ = slot;
}

}  // namespace rl::cpu
