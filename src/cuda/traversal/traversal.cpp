#include "cuda/traversal/traversal.h"

#include "cuda/traversal/leaves.h"

namespace rl::cuda {
namespace {

RL_INLINE uint32_t controlOf(const Slot& slot) { return slot.query.state & abi::kStateControlMask; }

// The word says that the ray is done until a candidate turns up.
RL_INLINE void presumeDone(Slot& slot) {
  constexpr uint32_t kCleared = abi::kStateProceduralCandidate | abi::kStateCommittedInPotential;
  slot.query.state = (slot.query.state & ~kCleared) | abi::kControlDone;
}

RL_INLINE void start(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  float tMin = query.ray.tMin, tMax = query.ray.tMax;
  query.committed = {.t = tMax};
  query.state &= ~abi::kStateStatusMask;
  slot.ray = {};
  slot.group = {};
  slot.structure = slot.depth = slot.instance = slot.row = 0;
  slot.visit = kVisitNothing;
  if (!query.structure || !(tMin <= tMax && tMax >= 0 && tMin < shaderlib::kInfinity)) return;
  Row root = loadRow(query.structure, 0);
  slot.group = {root.x, root.y};
}

RL_INLINE void resume(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  if (controlOf(slot) == abi::kControlCommit) query.committed = query.potential;
  bool satisfied = query.flags & abi::kRayFirstHit && statusOf(slot) != abi::kCommittedNothing;
  if (satisfied || controlOf(slot) == abi::kControlDone) slot.visit = kVisitEnd;
}

// Lanes that reach a leaf wait while most of the others are still at nodes, since a warp pays for each kind
// of step that any of its lanes takes.
RL_INLINE void advanceToLeaf(Slot& slot, Stack& stack) {
  uint32_t quorum = lanesHere() / 2;
  if (slot.visit == kVisitNothing) takeNext(slot, stack);
  if (isAtLevelChange(slot)) changeLevel(slot);
  for (bool goesOn = isAtNode(slot); goesOn;) {
    visitNode(slot, stack);
    takeNext(slot, stack);
    goesOn = isAtNode(slot) && lanesHere() > quorum;
  }
}

// `onCandidate` returns whether to go on.
template <class OnCandidate>
RL_INLINE void traverse(Slot& slot, Stack& stack, const OnCandidate& onCandidate) {
  controlOf(slot) == abi::kControlInitial ? start(slot) : resume(slot);
  presumeDone(slot);
  bool goesOn;
  do {
    advanceToLeaf(slot, stack);
    // So the last candidate holds no registers among the nodes.
    slot.query.potential = {};
    slot.query.objectRay = {};
    goesOn = true;
    if (isAtLeaf(slot)) visitLeaf(slot, [&] { goesOn = onCandidate(); });
    goesOn &= slot.visit != kVisitEnd;
  } while (goesOn);
}

}  // namespace
}  // namespace rl::cuda

using rl::cuda::Slot;
using rl::cuda::Stack;

[[gnu::always_inline]] void rl_traverse(Slot* slot, Stack* stack) {
  rl::cuda::traverse(*slot, *stack, [] { return false; });
}

[[gnu::always_inline]] void rl_traverse_with_candidates(Slot* slot, Stack* stack, void* context) {
  rl::cuda::traverse(*slot, *stack, [&] {
    rl_on_candidate(slot, context);
    rl::cuda::resume(*slot);
    rl::cuda::presumeDone(*slot);
    return true;
  });
}
