// The traverser of one instruction set. It sorts the slots of a call into packets and streams.
#include "cpu/traversal/packet.h"
#include "cpu/traversal/stream.h"

namespace rl::cpu::RL_INSTRUCTION_SET {
namespace {

// Fewer rays than this are faster in a stream.
constexpr size_t kLeastForPacket = 16;

// Runs are looked for only this often, so that rays outside them pay next to nothing.
constexpr size_t kProbeStride = 8;

using Batch = Queue<Slot, kBatchSize>;

abi::Child topOfStack(const Slot& slot) { return slot.stack[slot.depth - 1]; }

bool isInTopLevel(const Slot& slot) {
  abi::ChildKind kind = abi::kindOf(topOfStack(slot));
  return (kind == abi::kChildTopNode) | (kind == abi::kChildInstance);
}

// Moves each ray through the top level until it has entered an instance. Drops those that end first.
void advanceToInstances(PacketRays& rays) {
  PacketRays moving;
  for (size_t i = 0; i < rays.size; ++i) moving.add(rays.items[i], isInTopLevel(*rays.items[i]));
  while (moving.size != 0) {
    PacketRays atInstance;
    for (size_t i = 0; i < moving.size; ++i) {
      Slot& slot = *moving.items[i];
      abi::Child child = slot.stack[--slot.depth];
      slot.inHand = slot.bodies[1] + abi::offsetOf(child);
      if (abi::isNode(child))
        visitNode<false>(slot.boxRays[1]);
      else
        atInstance.add(&slot);
    }
    enterInstances(atInstance);
    moving.keep(isInTopLevel);
  }
  rays.keep([](const Slot& slot) { return topOfStack(slot) != abi::kChildNone; });
}

// Moves the first ray, and those in its instance and octant, from `rays` to `alike`.
void takeAlike(PacketRays& rays, PacketRays& alike) {
  const abi::InstanceRecord* instance = rays.items[0]->instance;
  uint32_t octant = octantOf(rays.items[0]->boxRays[0]);
  Appender taken(alike);
  rays.keep([&](Slot& slot) {
    bool same = (slot.instance == instance) & (octantOf(slot.boxRays[0]) == octant);
    taken.add(&slot, same);
    return !same;
  });
}

// Takes new rays with one origin as far as packets pay, and leaves the rest of their way to the stream.
[[gnu::noinline]] void traceTogether(PacketRays& rays, Batch& underWay) {
  startAll<kPacketSize>(rays.items, rays.size);
  while (rays.size >= kLeastForPacket) {
    advanceToInstances(rays);
    PacketRays through;
    while (rays.size >= kLeastForPacket) {
      PacketRays alike;
      takeAlike(rays, alike);
      Packet::RaySet finished = alike.size >= kLeastForPacket ? Packet(alike).run() : 0;
      Appender next(through);
      Appender left(underWay);
      for (size_t i = 0; i < alike.size; ++i) {
        Slot& slot = *alike.items[i];
        bool stayed = finished >> i & 1;
        next.add(&slot, stayed & (topOfStack(slot) != abi::kChildNone));
        left.add(&slot, !stayed & !hasCandidate(slot));
      }
    }
    rays.drain([&](Slot& slot) { underWay.add(&slot); });
    rays = through;
  }
  rays.drain([&](Slot& slot) { underWay.add(&slot); });
}

bool startAlike(const Slot& a, const Slot& b) {
  static_assert(offsetof(abi::Ray, tMin) == 3 * sizeof(float));
  return signsOf(load<Int4>(&a.query.ray) != load<Int4>(&b.query.ray)) == 0;
}

// Takes runs of new rays with one origin and tMin, such as a camera's, out of `fresh`.
[[gnu::noinline]] void traceRunsTogether(Batch& fresh, Batch& underWay) {
  size_t count = fresh.size;
  fresh.size = 0;
  for (size_t first = 0, end; first < count; first = end) {
    auto isInRun = [&](size_t i) { return i < count && startAlike(*fresh.items[first], *fresh.items[i]); };
    end = first + 1;
    if (isInRun(first + kLeastForPacket - 1))
      while (end < first + kPacketSize && isInRun(end)) ++end;
    if (end - first < kLeastForPacket) {
      for (end = first; end < count && end < first + kProbeStride; ++end) fresh.add(fresh.items[end]);
      continue;
    }
    PacketRays rays;
    for (size_t i = first; i < end; ++i) rays.add(fresh.items[i]);
    traceTogether(rays, underWay);
  }
}

}  // namespace

void traverse(std::byte* base, const uint32_t* slots, size_t count) {
  for (size_t first = 0; first < count; first += kBatchSize) {
    Arrivals closest, firstHit;
    for (size_t i = first; i < count && i < first + kBatchSize; ++i) {
      auto* slot = reinterpret_cast<Slot*>(base + slots[i]);
      bool fresh = (slot->query.state & abi::kStateControlMask) == abi::kControlInitial;
      bool stopsEarly = slot->query.flags & abi::kRayFirstHit;
      closest.fresh.add(slot, fresh & !stopsEarly);
      closest.resumed.add(slot, !fresh & !stopsEarly);
      firstHit.fresh.add(slot, fresh & stopsEarly);
      firstHit.resumed.add(slot, !fresh & stopsEarly);
    }
    traceRunsTogether(closest.fresh, closest.underWay);
    Stream<false>().run(closest);
    Stream<true>().run(firstHit);
  }
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
