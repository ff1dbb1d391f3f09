#include "runtime/structures.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "library/states.h"

namespace raylathe {
namespace {

namespace bvh = rl::bvh;

constexpr uint32_t kMaxInstanceField = (1 << 24) - 1;
constexpr size_t kFloatsInBox = 6;

// Puts a build's input where the builder can read it, for as long as this lasts.
class Staging {
 public:
  explicit Staging(const Device& device) : device_(device), sharesMemory_(!backEndOf(device).discrete()) {}

  template <class T>
  Result<const void*> place(std::span<const T> values) {
    if (values.empty()) return nullptr;
    if (sharesMemory_) return values.data();
    copies_.push_back(RL_TRY(upload(device_, std::as_bytes(values))));
    return reinterpret_cast<const void*>(copies_.back()->address());
  }

 private:
  const Device& device_;
  bool sharesMemory_;
  std::vector<std::unique_ptr<rl::Memory>> copies_;
};

Result<bvh::Geometry> geometryOf(size_t count, bool opaque, auto data) {
  if (count > bvh::kMaxPrimitives)
    return invalidInput("it has more than ", bvh::kMaxPrimitives, " primitives");
  return bvh::Geometry{data, uint32_t(count),
                       opaque ? bvh::kGeometryOpaque : bvh::kGeometryNoDuplicateAnyHit};
}

Result<bvh::Geometry> describe(Staging& staging, const Triangles& triangles) {
  auto [vertices, indices, stride, endVertices, opaque] = triangles;
  if (stride < 3) return invalidInput("its stride of ", stride, " is less than the three floats of a vertex");
  // What follows the last vertex's position may be left out.
  if (size_t rest = vertices.size() % stride; rest == 1 || rest == 2)
    return invalidInput("its ", vertices.size(), " floats end in the middle of a vertex");
  if (!endVertices.empty() && endVertices.size() != vertices.size())
    return invalidInput("it has ", vertices.size(), " floats of vertices, but ", endVertices.size(),
                        " of end vertices");
  size_t vertexCount = (vertices.size() + stride - 3) / stride;
  size_t corners = indices.empty() ? vertexCount : indices.size();
  if (corners % 3 != 0) return invalidInput("its ", corners, " corners do not make whole triangles");
  if (!indices.empty() && std::ranges::max(indices) >= vertexCount)
    return invalidInput("it has the index ", std::ranges::max(indices), ", but only ", vertexCount,
                        " vertices");
  return geometryOf(
      corners / 3, opaque,
      bvh::Triangles{.vertices = RL_TRY(staging.place(vertices)),
                     .stride = stride * sizeof(float),
                     .indices = RL_TRY(staging.place(indices)),
                     .indexType = indices.empty() ? bvh::IndexType::None : bvh::IndexType::Uint32,
                     .endVertices = RL_TRY(staging.place(endVertices))});
}

Result<bvh::Geometry> describe(Staging& staging, const Boxes& boxes) {
  if (boxes.bounds.size() % kFloatsInBox != 0)
    return invalidInput("its ", boxes.bounds.size(), " floats do not make whole boxes");
  return geometryOf(boxes.bounds.size() / kFloatsInBox, boxes.opaque,
                    bvh::Boxes{RL_TRY(staging.place(boxes.bounds))});
}

Result<bvh::BuildInput> describe(Staging& staging, const Geometries& geometries,
                                 const BuildOptions& options) {
  bvh::BuildInput input{.flags = options.refittable ? bvh::kBuildAllowUpdate : 0u};
  for (const auto& any : geometries) {
    Result<bvh::Geometry> geometry = std::visit([&](const auto& one) { return describe(staging, one); }, any);
    if (!geometry)
      return rl::makeError(geometry.error().kind, "geometry ", input.geometries.size(), ": ",
                           geometry.error().message);
    input.geometries.push_back(*geometry);
  }
  return input;
}

// A build leaves these vertices or boxes out, so a refit could not bring them back.
void addHidden(std::vector<size_t>& positions, std::span<const float> floats, size_t stride) {
  for (size_t i = 0; i < floats.size(); i += stride)
    if (std::isnan(floats[i])) positions.push_back(i / stride);
}

size_t topologyOf(const Geometries& geometries, const bvh::BuildInput& input) {
  auto hash = [](auto values) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
  std::vector<size_t> facts;
  for (size_t i = 0; i < geometries.size(); ++i) {
    facts.insert(facts.end(), {geometries[i].index(), input.geometries[i].count, input.geometries[i].flags});
    if (const auto* triangles = std::get_if<Triangles>(&geometries[i])) {
      facts.insert(facts.end(), {hash(triangles->indices), triangles->endVertices.empty()});
      addHidden(facts, triangles->vertices, triangles->stride);
    } else {
      addHidden(facts, std::get<Boxes>(geometries[i]).bounds, kFloatsInBox);
    }
  }
  return hash(std::span(facts));
}

// A top level's input, and the bottom levels that it refers to.
class Placements {
 public:
  explicit Placements(const Device& device) : device_(device), staging_(device) {}

  Result<bvh::BuildInput> describe(const std::vector<Instance>& instances) {
    if (instances.size() > bvh::kMaxInstances)
      return invalidInput("there are more than ", bvh::kMaxInstances, " instances");
    records_.reserve(instances.size());
    for (const Instance& instance : instances) RL_TRY(add(instance));
    bvh::Geometry geometry{bvh::Instances{RL_TRY(staging_.place<bvh::Instance>(records_))},
                           uint32_t(records_.size())};
    return bvh::BuildInput{bvh::Level::Top, {geometry}, bvh::kBuildAllowUpdate};
  }

  std::vector<TopLevelState::Model> models;

 private:
  Status add(const Instance& instance) {
    const BottomLevelState& model = stateOf(instance.model);
    if (model.device != device_)
      return invalidInput("instance ", records_.size(), " has a model of another device");
    if (std::max(instance.customIndex, instance.firstHitGroup) > kMaxInstanceField)
      return invalidInput("instance ", records_.size(), " has a custom index or a first hit group above ",
                          kMaxInstanceField);
    if (known_.insert(&model).second) models.push_back({instance.model, model.refits});
    uint32_t flags = (instance.opacity == Instance::Opacity::Opaque ? bvh::kInstanceOpaque : 0u) |
                     (instance.opacity == Instance::Opacity::NotOpaque ? bvh::kInstanceNoOpaque : 0u) |
                     (instance.flipsFacing ? bvh::kInstanceFlipFacing : 0u) |
                     (instance.disablesFaceCulling ? bvh::kInstanceCullDisable : 0u);
    records_.push_back({.customIndex = instance.customIndex,
                        .mask = instance.mask,
                        .tableOffset = instance.firstHitGroup,
                        .flags = flags,
                        .reference = model.memory->address()});
    std::ranges::copy(instance.transform, records_.back().transform);
    return {};
  }

  const Device& device_;
  Staging staging_;
  std::vector<bvh::Instance> records_;
  std::unordered_set<const BottomLevelState*> known_;
};

Status refitInPlace(const Device& device, const rl::Memory& structure, const bvh::BuildInput& input) {
  rl::Device& backEnd = backEndOf(device);
  bvh::Sizes sizes = backEnd.structures().sizesOf(input);
  std::unique_ptr<rl::Memory> scratch = RL_TRY(backEnd.allocate(sizes.updateScratch, rl::MemoryKind::Local));
  rl::StructureBuild update{input,
                            structure.address(),
                            {structure.address(), sizes.storage},
                            {scratch->address(), sizes.updateScratch}};
  RL_TRY(backEnd.structures().build({&update, 1}));
  return backEnd.finish();
}

Status link(auto& level, const bvh::BuildInput& input) {
  level.links.reset();
  level.links = RL_TRY(rl::linkStructure(backEndOf(level.device), input, level.memory->address()));
  return backEndOf(level.device).finish();
}

Status adoptModels(TopLevelState& top, std::vector<TopLevelState::Model> models,
                   const bvh::BuildInput& input) {
  top.models = std::move(models);
  top.links.reset();
  auto isLinked = [](const TopLevelState::Model& model) { return stateOf(model.level).links.has_value(); };
  return std::ranges::all_of(top.models, isLinked) ? link(top, input) : Status();
}

}  // namespace

Result<BottomLevel> BottomLevel::build(const Device& device, const Geometries& geometries,
                                       const BuildOptions& options) {
  return RL_TRY(buildAll(device, {&geometries, 1}, options)).front();
}

Result<std::vector<BottomLevel>> BottomLevel::buildAll(const Device& device,
                                                       std::span<const Geometries> models,
                                                       const BuildOptions& options) {
  Staging staging(device);
  std::vector<bvh::BuildInput> inputs;
  inputs.reserve(models.size());
  for (const Geometries& model : models) inputs.push_back(RL_TRY(describe(staging, model, options)));
  std::vector<std::unique_ptr<rl::Memory>> built = RL_TRY(rl::buildStructures(backEndOf(device), inputs));
  RL_TRY(backEndOf(device).finish());

  std::vector<BottomLevel> levels;
  levels.reserve(built.size());
  for (auto& memory : built)
    levels.emplace_back(std::make_shared<BottomLevelState>(device, std::move(memory)));
  RL_TRY(device.forEach(levels.size(), [&](size_t i) {
    BottomLevelState& state = stateOf(levels[i]);
    if (options.refittable) state.topology = topologyOf(models[i], inputs[i]);
    return options.servesKernels ? link(state, inputs[i]) : Status();
  }));
  return levels;
}

Status BottomLevel::refit(const Geometries& geometries) {
  BottomLevelState& state = stateOf(*this);
  if (!state.topology) return invalidInput("the bottom level was not built to be refittable");
  Staging staging(state.device);
  bvh::BuildInput input = RL_TRY(describe(staging, geometries, {.refittable = true}));
  if (topologyOf(geometries, input) != state.topology)
    return invalidInput(
        "a refit may move vertices and boxes, but their counts, indices, opacity and NaNs must stay");
  ++state.refits;
  RL_TRY(refitInPlace(state.device, *state.memory, input));
  return state.links ? link(state, input) : Status();
}

Result<TopLevel> TopLevel::build(const Device& device, const std::vector<Instance>& instances) {
  Placements placements(device);
  bvh::BuildInput input = RL_TRY(placements.describe(instances));
  std::vector<std::unique_ptr<rl::Memory>> built =
      RL_TRY(rl::buildStructures(backEndOf(device), {&input, 1}));
  RL_TRY(backEndOf(device).finish());
  auto state = std::make_shared<TopLevelState>(device, std::move(built[0]), instances.size());
  RL_TRY(adoptModels(*state, std::move(placements.models), input));
  return TopLevel(std::move(state));
}

Status TopLevel::refit(const std::vector<Instance>& instances) {
  TopLevelState& state = stateOf(*this);
  if (instances.size() != state.instances)
    return invalidInput("a top level of ", state.instances, " instances cannot be refitted to ",
                        instances.size());
  Placements placements(state.device);
  bvh::BuildInput input = RL_TRY(placements.describe(instances));
  RL_TRY(refitInPlace(state.device, *state.memory, input));
  return adoptModels(state, std::move(placements.models), input);
}

uint64_t BottomLevel::address() const { return stateOf(*this).memory->address(); }
uint64_t TopLevel::address() const { return stateOf(*this).memory->address(); }

}  // namespace raylathe
