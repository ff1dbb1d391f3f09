// Finds a program's shaders in a binding table.
#pragma once

#include "cpu/scheduler/program.h"

namespace rl::cpu {

class ShaderTable {
 public:
  static constexpr uint32_t kInvalid = ~0u;

  ShaderTable(const abi::DispatchGlobals& globals, Stage stage, std::span<const Site> sites)
      : records_(abi::tableOf(globals, stage)), stage_(stage), sites_(sites) {}

  // Returns the entry site of a record's shader, or 0 for none, and names the record in the invocation.
  uint32_t find(uint64_t index, abi::Invocation& invocation) const {
    if (!records_.holds(index)) [[unlikely]]
      return kInvalid;
    uint32_t entry = records_.open(index, stage_, invocation);
    if (entry && (entry >= sites_.size() || !sites_[entry].isEntry || sites_[entry].stage != stage_))
        [[unlikely]]
      return kInvalid;
    return entry;
  }

 private:
  abi::RecordTable records_;
  Stage stage_;
  std::span<const Site> sites_;
};

}  // namespace rl::cpu
