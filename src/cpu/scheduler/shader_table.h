// Finds a program's shaders in a binding table.
#pragma once

#include "cpu/scheduler/program.h"

namespace rl::cpu {

class ShaderTable {
 public:
  static constexpr uint32_t kInvalid = ~0u;

  ShaderTable(const abi::DispatchGlobals& globals, Stage stage, const Program& program)
      : records_(abi::tableOf(globals, stage)),
        stage_(stage),
        program_(program),
        trusted_(program.marksHandles() ? std::span<const Site>() : program.sites()) {}

  // Returns the entry site of a record's shader, or 0 for none, and names the record in the invocation.
  uint32_t find(uint64_t index, abi::Invocation& invocation) const {
    if (!records_.holds(index)) [[unlikely]]
      return kInvalid;
    uint32_t entry = records_.open(index, stage_, invocation);
    if (entry >= trusted_.size() || (entry && !trusted_[entry].starts(stage_))) [[unlikely]]
      return isOwn(program_, stage_, entry, invocation) ? entry : kInvalid;
    return entry;
  }

 private:
  [[gnu::noinline]] static bool isOwn(const Program& program, Stage stage, uint32_t entry,
                                      const abi::Invocation& invocation) {
    const std::span<const Site> sites = program.sites();
    return entry < sites.size() && (!entry || sites[entry].starts(stage)) &&
           program.owns(invocation.recordData - abi::kShaderIdentifierSize);
  }

  abi::RecordTable records_;
  Stage stage_;
  const Program& program_;
  std::span<const Site> trusted_;  // the sites that a handle may name without a look at its mark
};

}  // namespace rl::cpu
