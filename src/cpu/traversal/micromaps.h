// Looks hits up in opacity micromaps, eight at a time.
#pragma once

#include "abi/micromap.h"
#include "cpu/traversal/slot.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// In a geometry word.
constexpr uint32_t kHasMicromap = abi::kGeometryHasMicromap << abi::kGeometryFlagsShift;

inline bool usesMicromap(const Slot& slot, uint32_t geometryWord) {
  return ((geometryWord & kHasMicromap) != 0) &
         !(slot.cursor.instance->info.flags & abi::kInstanceNoMicromaps);
}

// The place of the microtriangle at (u, v) on Vulkan's curve. That visits the quarters of triangle abc in the
// order (a, ab, ca), (ca, bc, ab), (ab, b, bc), (bc, ca, c), where ab is the middle of that edge.
inline Int8 microtriangleAt(Float8 u, Float8 v, Int8 level) {
  auto whole = [](Float8 x) { return __builtin_convertvector(x, Int8); };
  auto real = [](Int8 x) { return __builtin_convertvector(x, Float8); };
  const Int8 last = (Int8(1) << level) - 1;
  const Float8 finerU = shaderlib::lesser(u, Float8(1)) * real(last + 1);
  const Float8 finerV = shaderlib::lesser(v, Float8(1)) * real(last + 1);
  // The corners' weights as binary fractions, whose leading bits tell the quarter. Truth is -1.
  Int8 c = min(whole(finerV), last), b = min(whole(finerU), last - c), a = last - b - c;
  a += (a != 0) & ((finerU - real(b)) + (finerV - real(c)) >= 1);

  // All lanes take the steps of the finest, and the others then drop what they have too much.
  const int32_t steps = __builtin_reduce_max(level);
  Int8 index = 0, bit = (last + 1) >> 1;
  for (int32_t step = 0; step < steps; ++step, bit >>= 1) {
    Int8 isMiddle = ((a | b | c) & bit) == 0, isTurned = isMiddle | ((c & bit) != 0);
    index = 4 * index - 2 * (((b | c) & bit) != 0) - isTurned;
    Int8 exchange = (a ^ b) & isTurned;
    a ^= exchange ^ isMiddle;
    b ^= exchange ^ isMiddle;
    c ^= isMiddle;
  }
  return index >> 2 * (steps - level);
}

class MicromapLookups {
 public:
  // The triangle must use a micromap in the ray's instance.
  void set(size_t lane, const Slot& slot, uint32_t geometry, uint32_t primitive) {
    const auto& bottom = reinterpret_cast<const abi::StructureHeader*>(slot.cursor.bodies[kBottom])[-1];
    const uint8_t* section = reinterpret_cast<const uint8_t*>(&bottom) + bottom.micromaps;
    const uint8_t* entries = section + reinterpret_cast<const uint32_t*>(section)[geometry];
    auto [offset, level, bitsPerState] = reinterpret_cast<const abi::MicromapEntry*>(entries)[primitive];
    states_[lane] = section + offset;
    levels_[lane] = level;
    widths_[lane] = bitsPerState;
    forcing_[lane] = (slot.query.flags & abi::kRayTwoStateMicromaps) |
                     (slot.cursor.instance->info.flags & abi::kInstanceTwoStateMicromaps);
  }

  // Each lane's abi::MicroState, once all are set.
  Int8 statesAt(Float8 u, Float8 v) const {
    Int8 bits = microtriangleAt(u, v, levels_) * widths_, places = bits >> 3;
    Int8 bytes = gather<Int8>([&](size_t i) { return int32_t{states_[i][places[i]]}; });
    Int8 hasFourStates = (widths_ == 2) & (forcing_ == 0);
    return bytes >> (bits & 7) & (1 | (hasFourStates & 2));
  }

 private:
  const uint8_t* states_[8];
  Int8 levels_, widths_;
  Int8 forcing_;  // not 0 where a flag asks for two states
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
