#include "library/dxil_program.h"

#include <algorithm>

#include "abi/query.h"
#include "library/descriptors.h"
#include "library/states.h"
#include "library/values.h"

namespace raylathe {
namespace {

using rl::dxil::RootEntry;
using Resources = std::vector<Resource>;

// Shaders that have none go by the others'.
template <class T>
Result<std::optional<T>> agreedBy(std::span<const UsedShader> shaders,
                                  std::optional<T> rl::dxil::Associated::* member, const char* what) {
  const ShaderState* first = nullptr;
  for (const UsedShader& used : shaders) {
    const ShaderState& state = stateOf(used.shader);
    const std::optional<T>& own = state.dxil->associated.*member;
    if (own && first && own != first->dxil->associated.*member)
      return invalidInput(first->name, " and ", state.name, " have different ", what);
    if (own && !first) first = &state;
  }
  return first ? first->dxil->associated.*member : std::nullopt;
}

// Null if there is none.
const Argument* findArgument(const Arguments& arguments, std::span<const std::string> names) {
  for (const std::string& name : names)
    if (auto entry = arguments.find(name); entry != arguments.end() && !isMissing(entry->second))
      return &entry->second;
  return nullptr;
}

Result<std::span<const Resource>> tableOf(const Argument& table, const std::string& heapName,
                                          const Arguments& arguments) {
  if (const auto* own = std::get_if<Resources>(&table.content)) return std::span(*own);
  uint32_t start = RL_TRY(heapIndexOf(table));
  const Argument* given = findArgument(arguments, {&heapName, 1});
  const auto* heap = given ? std::get_if<Resources>(&given->content) : nullptr;
  if (!heap)
    return invalidInput("it is an index, so the argument '", heapName, "' must be a list of resources");
  return std::span(*heap).subspan(std::min<size_t>(start, heap->size()));
}

// Arrays of several kinds may view one part of a heap, so each takes what is not of its kind for null.
Result<Argument> sliceOf(std::span<const Resource> table, const RootEntry& entry,
                         const Parameter& parameter) {
  if (parameter.count == 1 && entry.tableOffset >= table.size())
    return invalidInput("its table ends before element ", entry.tableOffset, ", which is for ",
                        parameter.description);
  table = table.subspan(std::min<size_t>(entry.tableOffset, table.size()));
  uint64_t count = parameter.count ? parameter.count : uint64_t{entry.last} - entry.first.number + 1;
  Resources slice;
  for (const Resource& resource : table.first(std::min<uint64_t>(count, table.size())))
    slice.push_back(parameter.count == 1 || serves(resource, parameter.kind) ? resource : NullResource());
  return Argument(slice);
}

Result<Argument> shareOf(const Argument& root, const RootEntry& entry, const Parameter& parameter,
                         const Arguments& arguments) {
  if (entry.kind == RootEntry::Kind::Descriptor) return root;
  if (entry.kind == RootEntry::Kind::Constants) {
    Bytes bytes = RL_TRY(encodeWords(root, entry.words));
    bytes.resize(parameter.type.size);
    return Argument(std::move(bytes));
  }
  const char* heap = entry.first.kind == RegisterClass::Sampler ? kSamplerHeap : kResourceHeap;
  return sliceOf(RL_TRY(tableOf(root, heap, arguments)), entry, parameter);
}

// Counts as missing unless some view has a counter, or there are no buffers.
Argument countersOf(const Argument* buffers) {
  const auto* resources = buffers ? std::get_if<Resources>(&buffers->content) : nullptr;
  if (!resources) return {};
  Resources counters;
  for (const Resource& resource : *resources) {
    const auto* view = std::get_if<BufferView>(&resource);
    counters.push_back(view && view->counter ? Resource(*view->counter) : NullResource());
  }
  auto isNull = [](const Resource& resource) { return std::holds_alternative<NullResource>(resource); };
  if (std::ranges::all_of(counters, isNull) && !std::ranges::all_of(*resources, isNull)) return {};
  return counters;
}

void routeCounters(const Signature& signature, Arguments& arguments) {
  for (size_t i = 0; i < signature.places.size(); ++i) {
    const Parameter& counter = signature.parameters[i];
    if (!signature.places[i].isCounter || findArgument(arguments, counter.names)) continue;
    auto owner = std::ranges::find(signature.places, signature.places[i].first, &Place::first);
    arguments[counter.names.back()] =
        countersOf(findArgument(arguments, signature.parameters[owner - signature.places.begin()].names));
  }
}

}  // namespace

Result<std::optional<DxilProgram>> DxilProgram::of(std::span<const UsedShader> shaders) {
  auto isDxil = [](const UsedShader& used) { return stateOf(used.shader).dxil != nullptr; };
  if (std::ranges::none_of(shaders, isDxil)) return std::nullopt;
  if (!std::ranges::all_of(shaders, isDxil)) return unsupported("a pipeline cannot mix DXIL and SPIR-V");
  DxilProgram program;
  program.global_ = RL_TRY(agreedBy(shaders, &rl::dxil::Associated::global, "global root signatures"));
  program.config_ =
      RL_TRY(agreedBy(shaders, &rl::dxil::Associated::pipelineConfig, "pipeline configurations"));
  if (program.global_) program.map_ = RL_TRY(rl::dxil::mapRoot(program.global_->signature));
  return program;
}

Result<PlacedShader> DxilProgram::place(const UsedShader& used) const {
  const ShaderState& state = stateOf(used.shader);
  PlacedShader placed =
      RL_TRY(raylathe::place(*state.dxil, state.name, global_ ? &global_->signature : nullptr,
                             used.mostData ? LocalArguments::FromRecord : LocalArguments::FromLaunch));
  if (used.leastData < placed.recordSize)
    return invalidInput("it reads ", placed.recordSize,
                        " bytes of local root arguments, but one of its records has ", used.leastData);
  return placed;
}

Result<Arguments> DxilProgram::route(const Signature& signature, Arguments arguments) const {
  Arguments routed;
  for (size_t i = 0; i < signature.places.size(); ++i) {
    const Place& place = signature.places[i];
    const Parameter& parameter = signature.parameters[i];
    const RootEntry* entry = place.first && !place.isCounter ? map_.find(*place.first) : nullptr;
    if (!entry) continue;
    std::string rootName = rootParameterName(entry->index);
    const Argument* root = findArgument(arguments, {&rootName, 1});
    if (!root) continue;
    if (findArgument(arguments, parameter.names))
      return invalidInput(parameter.description, " is given both by name and through '", rootName, "'");
    routed[parameter.names.back()] =
        RL_TRY(about("the argument '" + rootName + "' does not fit",
                     shareOf(*root, entry->from(*place.first), parameter, arguments)));
  }
  routed.merge(arguments);
  routeCounters(signature, routed);
  return routed;
}

void DxilProgram::configure(rl::Launch& launch) const {
  if (!config_) return;
  launch.maxRecursionDepth = std::min(launch.maxRecursionDepth, config_->maxRecursionDepth);
  if (config_->skipsTriangles) launch.skipFlags |= rl::abi::kRaySkipTriangles;
  if (config_->skipsBoxes) launch.skipFlags |= rl::abi::kRaySkipProcedural;
}

}  // namespace raylathe
