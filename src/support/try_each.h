#pragma once

#include "support/result.h"
#include "support/worker_pool.h"

namespace rl {

// Runs in parallel. The error is that of the lowest index that failed.
inline Status tryEach(WorkerPool& workers, size_t count, const std::function<Status(size_t)>& work) {
  std::vector<Status> outcomes(count);
  workers.forEach(count, [&](size_t i) { outcomes[i] = work(i); });
  for (const Status& outcome : outcomes) RL_TRY(outcome);
  return {};
}

}  // namespace rl
