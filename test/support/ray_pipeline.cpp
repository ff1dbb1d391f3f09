#include "support/ray_pipeline.h"

#include <deque>

#include "support/align.h"

namespace rl::test {
namespace {

struct Groups {
  std::optional<uint32_t> addShader(const std::string& text, Stage stage) {
    if (text.empty()) return std::nullopt;
    auto [entry, isNew] = indices.try_emplace({text, stage}, shaders.size());
    if (isNew) shaders.push_back({.code = modules.emplace_back(compile(text, stage))});
    return entry->second;
  }

  void add(const Record& record, Stage stage) {
    descriptions.push_back({addShader(record.shader, stage), addShader(record.anyHit, Stage::AnyHit),
                            addShader(record.intersection, Stage::Intersection)});
  }

  const RayPipeline::Compiler& compile;
  std::map<std::pair<std::string, Stage>, uint32_t> indices;
  std::deque<Spirv> modules;
  std::vector<ShaderSource> shaders;
  std::vector<GroupDescription> descriptions;
};

abi::ShaderTable writeTable(Rig& rig, std::span<const Record> records, const Pipeline& pipeline,
                            size_t firstGroup) {
  if (records.empty()) return {};
  size_t dataSize = 0;
  for (const Record& record : records) dataSize = std::max(dataSize, std::span(record.data).size_bytes());
  size_t stride = alignUp<size_t>(abi::kShaderIdentifierSize + dataSize, abi::kShaderIdentifierSize);
  std::span<std::byte> table = rig.allocate<std::byte>(stride * records.size());
  for (size_t i = 0; i < records.size(); ++i) {
    ShaderIdentifier handle = pipeline.identifier(firstGroup + i);
    std::ranges::copy(std::as_bytes(std::span(records[i].data)),
                      std::ranges::copy(handle, &table[i * stride]).out);
  }
  return {rig.addressOf(table.data()), table.size(), stride};
}

}  // namespace

RayPipeline::RayPipeline(Rig& rig, const Tables& tables, const Compiler& compile) {
  const std::tuple<std::span<const Record>, Stage, abi::ShaderTable*> parts[] = {
      {{&tables.rayGeneration, 1}, Stage::RayGeneration, &launch.rayGeneration},
      {tables.miss, Stage::Miss, &launch.miss},
      {tables.hit, Stage::ClosestHit, &launch.hit},
      {tables.callable, Stage::Callable, &launch.callable}};
  Groups groups{compile};
  for (auto [records, stage, table] : parts)
    for (const Record& record : records) groups.add(record, stage);
  shareRayFlags(rig.device(), groups.shaders);
  pipeline = valueOf(rig.device().link(
      valueOf(compileGroups(rig.device(), rig.root(), groups.shaders, groups.descriptions))));
  size_t group = 0;
  for (auto [records, stage, table] : parts) {
    *table = writeTable(rig, records, *pipeline, group);
    group += records.size();
  }
}

}  // namespace rl::test
