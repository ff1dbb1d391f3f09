// Finds shaders in a binding table, which the application wrote and which may hold anything.
#pragma once

#include <cstring>

#include "cpu/scheduler/program.h"

namespace rl::cpu {

// The table of one stage, ready for many look-ups.
class ShaderTable {
 public:
  static constexpr uint32_t kInvalid = ~0u;

  ShaderTable(const abi::DispatchGlobals& globals, Stage stage, std::span<const Site> sites)
      : table_(tableOf(globals, stage)), stage_(stage), sites_(sites) {
    constexpr uint64_t kLeast = abi::kShaderIdentifierSize;
    if (!table_.address) return;
    // With a stride of 0, every index finds the first record.
    startsEnd_ = table_.stride == 0 ? 1 : std::max(table_.size + 1, kLeast) - kLeast;
    dataEnd_ = std::max(table_.size, kLeast) - kLeast;
    mostData_ =
        std::clamp<uint64_t>(table_.stride ? table_.stride : table_.size, kLeast, UINT32_MAX) - kLeast;
  }

  // Returns the entry site of a record's shader, or 0 for none, and names the record in the invocation.
  uint32_t find(uint64_t index, abi::Invocation& invocation) const {
    uint64_t start = index * table_.stride;
    if (start >= startsEnd_) [[unlikely]]
      return kInvalid;
    Identifier identifier;
    std::memcpy(&identifier, reinterpret_cast<const void*>(table_.address + start), sizeof identifier);
    uint32_t entry =
        stage_ == Stage::AnyHit || stage_ == Stage::Intersection ? identifier.candidate : identifier.main;
    if (entry && (entry >= sites_.size() || !sites_[entry].isEntry || sites_[entry].stage != stage_))
        [[unlikely]]
      return kInvalid;
    invocation.recordData = table_.address + start + abi::kShaderIdentifierSize;
    invocation.recordDataSize = std::min(mostData_, dataEnd_ - start);
    return entry;
  }

  // Why `find` gave kInvalid.
  [[gnu::cold]] std::string explain(uint64_t index) const {
    bool isHit = stage_ == Stage::ClosestHit || stage_ == Stage::AnyHit || stage_ == Stage::Intersection;
    std::ostringstream text;
    text << (isHit ? "hit" : stageName(stage_)) << " record " << index;
    if (index * table_.stride < startsEnd_)
      text << " holds no handle of a " << stageName(stage_) << " shader of this pipeline";
    else
      text << " is outside its table, which has " << (table_.address ? table_.size : 0)
           << " bytes and a stride of " << table_.stride;
    return text.str();
  }

 private:
  static abi::ShaderTable tableOf(const abi::DispatchGlobals& globals, Stage stage) {
    switch (stage) {
      case Stage::RayGeneration:
        return globals.rayGeneration;
      case Stage::Miss:
        return globals.miss;
      case Stage::Callable:
        return globals.callable;
      default:
        return globals.hit;
    }
  }

  abi::ShaderTable table_;
  Stage stage_;
  std::span<const Site> sites_;
  uint64_t startsEnd_ = 0;  // no record starts at or past this offset
  uint64_t dataEnd_ = 0;
  uint64_t mostData_ = 0;
};

}  // namespace rl::cpu
