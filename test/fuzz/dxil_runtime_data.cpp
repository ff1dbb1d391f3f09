// The part RDAT, and the association of its subobjects with its shaders.
#include <algorithm>

#include "dxil_support/containers.h"
#include "frontend/dxil/subobjects.h"
#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

std::vector<std::string> examples() {
  constexpr uint32_t kClosestHit = 10;
  return {test::runtimeDataPart({.functions = {{"shade", kClosestHit, 16, 8}},
                                 .resources = {{"scene", {}}},
                                 .subobjects = {{"sizes", raylathe::ShaderConfig{16, 8}},
                                                {"depth", raylathe::PipelineConfig{2}},
                                                {"record", raylathe::LocalRootSignature{}}},
                                 .associations = {{"record", {"group"}}},
                                 .hitGroups = {{"group", "shade"}}})
              .data};
}

bool accepts(std::string_view input) {
  Result<dxil::RuntimeData> data = dxil::parseRuntimeData(input);
  if (!data) return false;
  dxil::Container container{.runtimeData = *data};
  for (const auto& function : data->functions)
    container.entries.push_back({function.name, function.name, Stage::ClosestHit});
  const Result<dxil::StateObject> state = dxil::StateObject::create({container}, {});
  if (!state) return false;
  const dxil::Container& kept = state->containers().front();
  return std::ranges::all_of(
      kept.entries, [&](const dxil::Export& entry) { return bool(state->associatedWith({&kept, &entry})); });
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz
