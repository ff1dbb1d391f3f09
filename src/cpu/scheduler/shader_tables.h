// Finds shaders in a launch's binding tables, which the application wrote and which may hold anything.
#pragma once

#include <cstring>

#include "cpu/scheduler/program.h"

namespace rl::cpu {

class ShaderTables {
 public:
  static constexpr uint32_t kInvalid = ~0u;

  ShaderTables(const abi::DispatchGlobals& globals, std::span<const Site> sites)
      : globals_(globals), sites_(sites) {}

  // Returns the entry site of a record's shader for `stage`, or 0 for none, and names the record in the
  // invocation. After kInvalid, `error` says why.
  uint32_t find(Stage stage, uint64_t index, abi::Invocation& invocation) {
    const abi::ShaderTable& table = tableOf(stage);
    uint64_t start = index * table.stride;
    if (!table.address || (table.stride && start + abi::kShaderIdentifierSize > table.size)) [[unlikely]]
      return failOutside(stage, index);
    Identifier identifier;
    std::memcpy(&identifier, reinterpret_cast<const void*>(table.address + start), sizeof identifier);
    uint32_t entry =
        stage == Stage::AnyHit || stage == Stage::Intersection ? identifier.candidate : identifier.main;
    if (entry && (entry >= sites_.size() || sites_[entry].entry != entry || sites_[entry].stage != stage))
        [[unlikely]]
      return failIdentifier(stage, index);

    uint64_t size = table.stride ? std::min(table.stride, table.size - start) : table.size;
    invocation.recordData = table.address + start + abi::kShaderIdentifierSize;
    invocation.recordDataSize =
        std::clamp<uint64_t>(size, abi::kShaderIdentifierSize, UINT32_MAX) - abi::kShaderIdentifierSize;
    return entry;
  }

  const std::string& error() const { return error_; }

 private:
  const abi::ShaderTable& tableOf(Stage stage) const {
    switch (stage) {
      case Stage::RayGeneration:
        return globals_.rayGeneration;
      case Stage::Miss:
        return globals_.miss;
      case Stage::Callable:
        return globals_.callable;
      default:
        return globals_.hit;
    }
  }

  std::string_view tableName(Stage stage) const {
    return &tableOf(stage) == &globals_.hit ? "hit" : stageName(stage);
  }

  [[gnu::cold]] uint32_t failOutside(Stage stage, uint64_t index) {
    const abi::ShaderTable& table = tableOf(stage);
    error_ = invalidInput(tableName(stage), " record ", index, " is outside its table, which has ",
                          table.address ? table.size : 0, " bytes and a stride of ", table.stride)
                 .message;
    return kInvalid;
  }

  [[gnu::cold]] uint32_t failIdentifier(Stage stage, uint64_t index) {
    error_ = invalidInput(tableName(stage), " record ", index, " holds no handle of a ", stageName(stage),
                          " shader of this pipeline")
                 .message;
    return kInvalid;
  }

  const abi::DispatchGlobals& globals_;
  std::span<const Site> sites_;
  std::string error_;
};

}  // namespace rl::cpu
