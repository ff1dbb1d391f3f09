#include "cuda/structures/kernel/kernel.h"

#include "cuda/structures/kernel/binning.h"
#include "cuda/structures/kernel/refit.h"

namespace rl::cuda {

void rl_build_structures(Batch batch) {
  Team team(batch);
  team.forEachJob([&](const Job& job) {
    job.counters->items = 0;
    if (!job.original) return startBuild(job);
    if (Fault fault = checkUpdate(job); fault != Fault::None) team.control().fault = fault;
  });
  if (team.control().fault != Fault::None) return;
  team.forEachSlot(copyOriginal);
  team.forEachSlot(describeInstance);
  team.forEachSlot(gatherRun);
  splitLargeRanges(team);
  splitSmallRanges(team);
  collapse(team);
  refitAll(team);
}

}  // namespace rl::cuda
