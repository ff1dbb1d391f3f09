#include "probe.h"

#include "cuda/traversal/traversal.h"

namespace rl::test {
namespace {

struct Shader {
  const ProbeLaunch& launch;
  uint32_t index;
};

Sighting sightingOf(abi::Hit hit, bool procedural, const abi::Ray& objectRay) {
  const auto& instance = *reinterpret_cast<const abi::InstanceInfo*>(hit.instance);
  hit.instance = instance.index;
  return {hit, procedural, instance.customIndex, objectRay};
}

void respond(abi::QueryRecord& record, const Shader& shader) {
  const auto& [launch, index] = shader;
  bool procedural = record.state & abi::kStateProceduralCandidate;
  if (uint32_t seen = launch.probes[index].candidateCount++; seen < launch.capacity)
    launch.candidates[uint64_t{index} * launch.capacity + seen] =
        sightingOf(record.potential, procedural, record.objectRay);
  if (launch.policy == Policy::Terminate) record.state |= abi::kControlDone;
  if (procedural) record.potential.t = kBoxDistance;
  bool commits = launch.policy == Policy::CommitAll
                     ? record.potential.t <= record.committed.t
                     : launch.policy == Policy::CommitSome && !procedural &&
                           isWanted(record.potential.geometry, record.potential.primitive);
  if (!commits) return;
  record.state &= ~(abi::kStateControlMask | abi::kStateStatusMask);
  record.state |= abi::kControlCommit | abi::kStateCommittedInPotential |
                  (procedural ? abi::kCommittedProcedural : abi::kCommittedTriangle)
                      << abi::kStateStatusShift;
}

void run(Shader shader) {
  Probe& probe = shader.launch.probes[shader.index];
  cuda::Slot slot;
  cuda::Stack stack;
  slot.query = {
      .ray = probe.ray, .structure = shader.launch.structure, .flags = probe.flags, .mask = probe.mask};
  auto isDone = [&] { return (slot.query.state & abi::kStateControlMask) == abi::kControlDone; };
  while (!isDone()) {
    if (shader.launch.form == Form::Calling)
      rl_traverse_with_candidates(&slot, &stack, &shader);
    else
      rl_traverse(&slot, &stack);
    if (!isDone()) respond(slot.query, shader);
  }
  probe.status = (slot.query.state & abi::kStateStatusMask) >> abi::kStateStatusShift;
  if (probe.status != abi::kCommittedNothing)
    probe.committed = sightingOf(slot.query.committed, probe.status == abi::kCommittedProcedural, {});
}

}  // namespace

void rl_run_probes(ProbeLaunch launch) {
#ifdef __NVPTX__
  uint32_t index =
      __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
  if (index < launch.count) run({launch, index});
#else
  for (uint32_t index = 0; index < launch.count; ++index) run({launch, index});
#endif
}

}  // namespace rl::test

void rl_on_candidate(rl::cuda::Slot* slot, void* context) {
  rl::test::respond(slot->query, *static_cast<const rl::test::Shader*>(context));
}
