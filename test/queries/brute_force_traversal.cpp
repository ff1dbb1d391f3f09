#include "queries/brute_force_traversal.h"

#include <llvm/IR/Module.h>

#include "ir/ops.h"
#include "support/brute_force.h"

namespace rl::test {
namespace {

struct Slot {
  abi::QueryRecord query;
  uint32_t hitsVisited;
};

abi::InstanceInfo describe(const Placement& placement, uint32_t index) {
  abi::InstanceInfo info{
      .index = index, .customIndex = placement.customIndex, .tableOffset = placement.tableOffset};
  std::ranges::copy(placement.transform, info.objectToWorld);
  for (size_t column = 0; column < 3; ++column) {
    abi::Ray axis{};
    axis.direction[column] = 1;
    brute_force::ObjectRay image(axis, placement.transform);
    for (size_t row = 0; row < 3; ++row) {
      info.worldToObject[4 * row + column] = float(image.direction[row]);
      info.worldToObject[4 * row + 3] = float(image.origin[row]);
    }
  }
  return info;
}

abi::Ray toObjectSpace(const abi::Ray& ray, const abi::InstanceInfo& instance) {
  abi::Ray result{};
  const float *o = ray.origin, *d = ray.direction;
  for (size_t row = 0; row < 3; ++row) {
    const float* m = instance.worldToObject + 4 * row;
    result.origin[row] = std::fma(m[0], o[0], std::fma(m[1], o[1], std::fma(m[2], o[2], m[3])));
    result.direction[row] = std::fma(m[0], d[0], std::fma(m[1], d[1], m[2] * d[2]));
  }
  return result;
}

bool isReal(const ReferenceHit& hit, const abi::Ray& ray) {
  return hit.procedural || std::min({hit.u, hit.v, 1 - hit.u - hit.v, hit.t - ray.tMin}) > 0;
}

// Goes from far to near, unlike the real traverser, so that hits are replaced as often as can be.
void advance(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  uint32_t control = query.state & abi::kStateControlMask, status = query.state & abi::kStateStatusMask;
  if (control == abi::kControlDone) return;
  if (control == abi::kControlCommit) query.committed = query.potential;
  if (control == abi::kControlInitial) {
    query.committed = {.t = query.ray.tMax};
    slot.hitsVisited = 0;
  }
  const auto& traced = *reinterpret_cast<const TracedScene*>(query.structure);
  std::vector<ReferenceHit> hits = allHits(traced.scene, query.ray, query.flags, query.mask);
  while (slot.hitsVisited < hits.size()) {
    const ReferenceHit& hit = hits[hits.size() - ++slot.hitsVisited];
    if (!isReal(hit, query.ray) || hit.t >= query.committed.t) continue;
    const abi::InstanceInfo& instance = traced.instances[hit.instance];
    query.potential = {reinterpret_cast<uint64_t>(&instance),
                       hit.geometry,
                       hit.primitive,
                       float(hit.t),
                       float(hit.u),
                       float(hit.v)};
    if (hit.procedural || !hit.opaque) {
      query.objectRay = toObjectSpace(query.ray, instance);
      query.state = status | abi::kControlContinue | (hit.procedural ? abi::kStateProceduralCandidate : 0);
      return;
    }
    query.committed = query.potential;
    status = abi::kCommittedTriangle << abi::kStateStatusShift;
  }
  query.state = status | abi::kControlDone;
}

}  // namespace

// The JIT finds this among the program's exported symbols.
extern "C" [[gnu::visibility("default")]] void rlTestTraverse(void* slot) {
  advance(*static_cast<Slot*>(slot));
}

TracedScene::TracedScene(const Scene& source) : scene(source) {
  for (const Placement& placement : scene.instances)
    instances.push_back(describe(placement, instances.size()));
}

void traverseByBruteForce(llvm::Module& module) {
  if (llvm::Function* traverse = module.getFunction(ir::infoOf(ir::Op::Traverse).name))
    traverse->setName("rlTestTraverse");
}

}  // namespace rl::test
