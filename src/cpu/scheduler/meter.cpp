#include "cpu/scheduler/meter.h"

#include <bit>

#include "debug/session.h"

namespace rl::cpu {

debug::Profile* profileOf(debug::Session* session) { return session ? session->profile() : nullptr; }

std::unique_ptr<Meter> Meter::of(const LaunchState& launch) {
  debug::Profile* profile = profileOf(launch.program.debugging());
  return profile ? std::make_unique<Meter>(launch.program, *profile) : nullptr;
}

Meter::Meter(const Program& program, debug::Profile& profile)
    : program_(program), profile_(profile), sites_(program.sites().size()) {}

void Meter::finish() {
  debug::Costs costs{.total = Clock::now() - start_};
  for (size_t site = 0; site < sites_.size(); ++site) {
    if (!sites_[site].lanes) continue;
    const ShaderLayout& shader = program_.shaderAt(site);
    sites_[site].lanes *= shader.lanes;
    costs.shaders[shader.title()].add(sites_[site]);
  }
  profile_.add(costs);
}

// Until the end, `lanes` counts batches.
void Meter::note(const Site& site, std::span<const abi::Batch> batches, Clock::time_point start) {
  debug::Costs::OfShader costs{.time = Clock::now() - start, .lanes = batches.size()};
  for (const abi::Batch& batch : batches) costs.activeLanes += std::popcount(batch.activeLanes);
  if (site.isEntry) costs.invocations = costs.activeLanes;
  sites_[&site - program_.sites().data()].add(costs);
}

void noteLockstep(debug::Profile& profile, const ShaderLayout& shader, uint64_t groups, uint64_t size,
                  debug::Costs::Duration time) {
  const debug::Costs::OfShader costs{time, groups * size, groups * size,
                                     groups * alignUp<uint64_t>(size, shader.lanes)};
  profile.add({.shaders = {{shader.title(), costs}}, .total = time});
}

}  // namespace rl::cpu
