// Programs of a compute shader, or of a ray-tracing pipeline with its binding tables.
#include <algorithm>

#include "library/binding.h"
#include "library/descriptor_tables.h"
#include "library/dxil_program.h"
#include "library/program_state.h"
#include "library/shader_state.h"
#include "library/stages.h"
#include "library/states.h"
#include "support/align.h"

namespace raylathe {
namespace {

constexpr size_t kMaxRecordData = 4096 - rl::abi::kShaderIdentifierSize;

struct Record {
  size_t group;
  const Bytes* data;
};

// The distinct shaders and groups of a program.
class Groups {
 public:
  Result<Record> add(const Shader& shader, Stage stage, const Bytes& data) {
    return record({.main = RL_TRY(indexOf(shader, stage))}, data);
  }

  Result<Record> add(const HitGroup& group) {
    return record(
        {RL_TRY(indexOf(group.closestHit, Stage::ClosestHit)), RL_TRY(indexOf(group.anyHit, Stage::AnyHit)),
         RL_TRY(indexOf(group.intersection, Stage::Intersection))},
        group.data);
  }

  Result<std::vector<Record>> add(std::span<const ShaderRecord> table, Stage stage) {
    std::vector<Record> records;
    for (const auto& [shader, data] : table) records.push_back(RL_TRY(add(shader, stage, data)));
    return records;
  }

  std::vector<UsedShader> shaders;
  std::vector<rl::GroupDescription> descriptions;

 private:
  using Index = std::optional<uint32_t>;

  Result<Index> indexOf(const std::optional<Shader>& shader, Stage stage) {
    if (!shader) return Index();
    RL_TRY(checkStage(*shader, shader->name().empty() ? "a shader" : shader->name(), stage));
    auto [entry, isNew] = shaderIndices_.try_emplace(&stateOf(*shader), shaders.size());
    if (isNew) shaders.push_back({*shader});
    return Index(entry->second);
  }

  Result<Record> record(const rl::GroupDescription& group, const Bytes& data) {
    if (data.size() > kMaxRecordData)
      return unsupported("a shader record has at most ", kMaxRecordData, " bytes of data");
    for (Index index : {group.main, group.anyHit, group.intersection})
      if (index) shaders[*index].addRecord(data.size());
    auto [entry, isNew] =
        groupIndices_.try_emplace({group.main, group.anyHit, group.intersection}, descriptions.size());
    if (isNew) descriptions.push_back(group);
    return Record{entry->second, &data};
  }

  std::map<const ShaderState*, uint32_t> shaderIndices_;
  std::map<std::array<Index, 3>, size_t> groupIndices_;
};

class ShaderProgram : public ProgramState {
 public:
  explicit ShaderProgram(const Device& owner) : ProgramState(owner, {}) {}

  Status compile(const Groups& groups, const ProgramOptions& options) {
    std::vector<rl::ShaderSource> sources = RL_TRY(gather(groups.shaders));
    root_ = RL_TRY(layOutRoot(std::array{&std::as_const(signature)}, options.unsizedArrayLength));
    rl::Device& backEnd = backEndOf(device);
    rl::shareRayFlags(backEnd, sources);
    pipeline_ = RL_TRY(
        backEnd.link(RL_TRY(rl::compileGroups(backEnd, root_.signature, sources, groups.descriptions))));
    return {};
  }

  Result<rl::abi::ShaderTable> makeTable(std::span<const Record> records) {
    constexpr size_t kIdentifier = rl::abi::kShaderIdentifierSize;
    size_t stride = kIdentifier;
    for (const Record& record : records)
      stride = std::max(stride, rl::alignUp(kIdentifier + record.data->size(), kIdentifier));
    Bytes table(records.size() * stride);
    for (size_t i = 0; i < records.size(); ++i) {
      std::byte* data = std::ranges::copy(pipeline_->identifier(records[i].group), &table[i * stride]).out;
      std::ranges::copy(*records[i].data, data);
    }
    tables_.push_back(RL_TRY(upload(device, table)));
    return rl::abi::ShaderTable{tables_.back()->address(), table.size(), stride};
  }

  Result<Sides> groupSizeOf(const Extent&, const LaunchOptions&) const override { return groupSize; }

  Status launch(const Extent& size, const GridPart& groups, const Arguments& arguments,
                const LaunchOptions& options) const override {
    if (options.groupSize || options.offset != LaunchOptions().offset)
      return invalidInput("only a kernel's launch takes a work-group's size or an offset");
    rl::Launch launch = settings;
    if (dxil_) dxil_->configure(launch);
    launch.size = RL_TRY(sidesOf(size));
    launch.partBegin = groups.begin;
    launch.partEnd = groups.end;
    for (size_t axis = 0; axis < launch.size.size(); ++axis)
      launch.size[axis] = rl::divideUp(launch.size[axis], groupSize[axis]);

    const rl::RootSignature& root = root_.signature;
    Arguments routed = dxil_ ? RL_TRY(dxil_->route(signature, arguments)) : Arguments();
    BoundArguments bound = RL_TRY(bindArguments(
        device, signature, root, root.constantWords * sizeof(uint32_t), dxil_ ? routed : arguments));
    rl::Device& backEnd = backEndOf(device);
    DescriptorTable table = RL_TRY(descriptorTables_.borrow(backEnd, root_.tableSize));
    RL_TRY(table.fill(backEnd.transfers(), std::move(bound.descriptors)));
    std::vector<uint32_t> words = rootWordsOf(root_, bound.constants, table.memory->address());
    launch.rootWords = words;
    RL_TRY(backEnd.launch(*pipeline_, launch));
    RL_TRY(backEnd.finish());
    descriptorTables_.giveBack(std::move(table));
    return {};
  }

  rl::Launch settings;  // all but the size and the root words
  Sides groupSize{1, 1, 1};

 private:
  // Merges the shaders' signatures.
  Result<std::vector<rl::ShaderSource>> gather(std::span<const UsedShader> shaders) {
    dxil_ = RL_TRY(DxilProgram::of(shaders));
    std::vector<rl::ShaderSource> sources;
    for (const UsedShader& used : shaders) {
      const ShaderState& state = stateOf(used.shader);
      PlacedShader placed =
          dxil_ ? RL_TRY(about(state.name, dxil_->place(used))) : PlacedShader{state.source, state.signature};
      RL_TRY(about(state.name, signature.merge(placed.signature)));
      sources.push_back(std::move(placed.source));
    }
    return sources;
  }

  std::optional<DxilProgram> dxil_;
  RootLayout root_;
  std::unique_ptr<rl::Pipeline> pipeline_;
  std::vector<std::unique_ptr<rl::Memory>> tables_;
  mutable DescriptorTables descriptorTables_;
};

}  // namespace

Result<Program> createComputeProgram(const Device& device, const Shader& shader,
                                     const ProgramOptions& options) {
  Groups groups;
  RL_TRY(groups.add(shader, Stage::Compute, {}));
  auto program = std::make_shared<ShaderProgram>(device);
  RL_TRY(program->compile(groups, options));
  program->groupSize = stateOf(shader).interface.workgroupSize;
  return Program(std::move(program));
}

Result<Program> Program::create(const Device& device, const Pipeline& pipeline,
                                const ProgramOptions& options) {
  if (pipeline.maxRecursionDepth > rl::abi::kMaxRecursionDepth)
    return unsupported("recursion goes at most ", rl::abi::kMaxRecursionDepth, " deep");
  Groups groups;
  std::vector<Record> entry = RL_TRY(groups.add({&pipeline.rayGeneration, 1}, Stage::RayGeneration));
  std::vector<Record> misses = RL_TRY(groups.add(pipeline.miss, Stage::Miss));
  std::vector<Record> callables = RL_TRY(groups.add(pipeline.callable, Stage::Callable));
  std::vector<Record> hits;
  hits.reserve(pipeline.hitGroups.size());
  for (const HitGroup& group : pipeline.hitGroups) hits.push_back(RL_TRY(groups.add(group)));

  auto program = std::make_shared<ShaderProgram>(device);
  RL_TRY(program->compile(groups, options));
  program->settings = {.rayGeneration = RL_TRY(program->makeTable(entry)),
                       .miss = RL_TRY(program->makeTable(misses)),
                       .hit = RL_TRY(program->makeTable(hits)),
                       .callable = RL_TRY(program->makeTable(callables)),
                       .maxRecursionDepth = pipeline.maxRecursionDepth,
                       .stackSize = pipeline.stackSize};
  return Program(std::move(program));
}

}  // namespace raylathe
