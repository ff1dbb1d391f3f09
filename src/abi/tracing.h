// The rules by which every device's scheduler finds the shaders of a trace or a call.
#pragma once

#include "abi/invocation.h"
#include "abi/stage.h"

namespace rl::abi {

// The start of a shader identifier: entry sites, or 0 for no shader.
struct Identifier {
  uint32_t main;
  uint32_t anyHit;
  uint32_t intersection;
};

// A binding table, ready for many look-ups. The application wrote it, and it may hold anything.
class RecordTable {
 public:
  RecordTable() = default;
  // Indices have 32 bits, so limiting the stride keeps offsets from overflowing.
  explicit RecordTable(const ShaderTable& table)
      : address_(table.address), stride_(least(table.stride, UINT32_MAX)) {
    if (!address_ || table.size < kShaderIdentifierSize) return;
    dataEnd_ = table.size - kShaderIdentifierSize;
    startsEnd_ = dataEnd_ + 1;
    // With a stride of 0, every index finds the first record, which fills the table.
    uint64_t recordSize = stride_ ? stride_ : least(table.size, UINT32_MAX);
    mostData_ = recordSize - least(recordSize, kShaderIdentifierSize);
  }

  bool holds(uint64_t index) const { return index * stride_ < startsEnd_; }

  // Returns what the record gives as its entry for `stage`, and names the record in the invocation.
  uint32_t open(uint64_t index, Stage stage, Invocation& invocation) const {
    uint64_t start = index * stride_;
    const auto* identifier = reinterpret_cast<const Identifier*>(address_ + start);
    invocation.recordData = address_ + start + kShaderIdentifierSize;
    invocation.recordDataSize = least(mostData_, dataEnd_ - start);
    if (stage == Stage::AnyHit) return identifier->anyHit;
    return stage == Stage::Intersection ? identifier->intersection : identifier->main;
  }

 private:
  static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

  uint64_t address_ = 0, stride_ = 0;
  uint64_t startsEnd_ = 0;  // no record starts at or past this offset
  uint64_t dataEnd_ = 0;
  uint64_t mostData_ = 0;
};

inline const ShaderTable& tableOf(const DispatchGlobals& globals, Stage stage) {
  if (stage == Stage::RayGeneration) return globals.rayGeneration;
  if (stage == Stage::Miss) return globals.miss;
  return stage == Stage::Callable ? globals.callable : globals.hit;
}

inline uint64_t hitRecordOf(const QueryRecord& trace, const Hit& hit) {
  uint64_t stride = trace.tableIndices >> kTableOffsetBits & ((1 << kTableStrideBits) - 1);
  return reinterpret_cast<const InstanceInfo*>(hit.instance)->tableOffset + hit.geometry * stride +
         (trace.tableIndices & ((1 << kTableOffsetBits) - 1));
}

inline uint32_t missRecordOf(const QueryRecord& trace) {
  return trace.tableIndices >> (kTableOffsetBits + kTableStrideBits);
}

inline uint32_t statusOf(const QueryRecord& trace) {
  return (trace.state & kStateStatusMask) >> kStateStatusShift;
}

inline void commitTriangle(QueryRecord& trace) {
  trace.committed = trace.potential;
  trace.state = (trace.state & ~kStateStatusMask) | kCommittedTriangle << kStateStatusShift;
}

// An intersection shader has described its own hit.
inline void describeCommittedHit(const QueryRecord& trace, FrameArguments& arguments) {
  if (statusOf(trace) != kCommittedTriangle) return;
  arguments.hitKind = trace.committed.flags & kHitBackFace ? kHitKindBackFace : kHitKindFrontFace;
  arguments.attributes[0] = __builtin_bit_cast(uint32_t, trace.committed.u);
  arguments.attributes[1] = __builtin_bit_cast(uint32_t, trace.committed.v);
}

// Why a launch loses the device.
struct Fault {
  enum class Kind : uint32_t { None, BadRecord, FullStack, TooDeep, OverwrittenFrame };

  Kind kind;
  Stage stage;  // this and the record belong to BadRecord
  uint64_t record;
  uint32_t id[3];
};

}  // namespace rl::abi
