// The rules of shaderlib/candidates.h as a table, which costs less than their branches.
#pragma once

#include "cpu/traversal/slot.h"
#include "shaderlib/candidates.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// A verdict is the hit's abi::HitFlags and these.
enum Culling : uint32_t { kCulledByOpacity = 4, kCulledByFacing = 8 };

// The verdicts of one ray in one instance: a byte for each opacity of geometry and each facing.
class Verdicts {
 public:
  static Verdicts of(const Slot& slot);

  // For numbers or vectors. `alongNormal` is 0 or 1.
  template <class Word>
  Word on(Word geometryWord, Word alongNormal) const {
    Word opaque = geometryWord >> abi::kGeometryFlagsShift & int32_t{abi::kGeometryOpaque};
    return Word(bytes_) >> 8 * (2 * opaque + alongNormal) & 0xff;
  }

  static constexpr Verdicts judge(uint32_t rayFlags, uint32_t instanceFlags) {
    Verdicts verdicts{};
    for (uint32_t index = 0; index < 4; ++index) {
      bool opaque = shaderlib::isOpaque(rayFlags, instanceFlags, index / 2 * abi::kGeometryOpaque);
      bool backFace = shaderlib::isBackFace(instanceFlags, index % 2);
      uint32_t verdict = opaque * abi::kHitOpaque | backFace * abi::kHitBackFace |
                         shaderlib::isCulledByOpacity(rayFlags, opaque) * kCulledByOpacity |
                         shaderlib::isCulledByFacing(rayFlags, instanceFlags, backFace) * kCulledByFacing;
      verdicts.bytes_ |= verdict << 8 * index;
    }
    return verdicts;
  }

 private:
  int32_t bytes_;
};

// Only flags below these count.
constexpr uint32_t kRayFlagLimit = 2 * abi::kRayCullNoOpaque, kInstanceFlagLimit = 2 * abi::kInstanceNoOpaque;

inline constexpr struct VerdictTable {
  Verdicts of[kRayFlagLimit][kInstanceFlagLimit] = {};

  constexpr VerdictTable() {
    for (uint32_t ray = 0; ray < kRayFlagLimit; ++ray)
      for (uint32_t instance = 0; instance < kInstanceFlagLimit; ++instance)
        of[ray][instance] = Verdicts::judge(ray, instance);
  }
} kVerdictTable;

inline Verdicts Verdicts::of(const Slot& slot) {
  return kVerdictTable
      .of[slot.query.flags % kRayFlagLimit][slot.cursor.instance->info.flags % kInstanceFlagLimit];
}

inline abi::Hit hitOn(const Slot& slot, uint32_t geometryWord, uint32_t primitive, float t, uint32_t flags) {
  return {.instance = reinterpret_cast<uint64_t>(&slot.cursor.instance->info),
          .geometry = geometryWord & abi::kGeometryIndexMask,
          .primitive = primitive,
          .t = t,
          .flags = flags};
}

// Offers the box in hand unless it is culled. Returns whether the ray goes on in this call.
inline bool decideBox(Slot& slot) {
  const auto& record = slot.inHand<abi::BoxRecord>();
  uint32_t verdict = Verdicts::of(slot).on(record.geometry, 0u);
  if (verdict & kCulledByOpacity) return true;
  slot.query.potential =
      hitOn(slot, record.geometry, record.primitive, slot.tMax(), verdict & abi::kHitOpaque);
  slot.query.state = withCandidate(slot.query.state) | abi::kStateProceduralCandidate;
  slot.triangleRay.lanesDone = kWholeLeaf;
  return false;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
