// Carries out a list of jobs on the worker pool.
#pragma once

#include "raster/bins.h"
#include "raster/kernels.h"
#include "support/worker_pool.h"

namespace rl::raster {

// For one pass at a time. It keeps its threads' memory from one to the next.
class Crew {
 public:
  Crew(WorkerPool& workers, const Kernels& kernels, cpu::Traverser traverse);
  ~Crew();

  Status run(std::span<Job> jobs, const TileGrid& grid);

  // About what a job takes until it has been painted, if none of it is culled or cut in pieces.
  static size_t memoryFor(const Job& job);

 private:
  struct Member;

  // Calls `work` for each index below `count`, on at most that many threads, until one call fails.
  Status share(size_t count, size_t threads, const std::function<Status(Member&, size_t)>& work);

  WorkerPool& workers_;
  const Kernels& kernels_;
  cpu::Traverser traverse_;
  std::vector<std::unique_ptr<Member>> members_;  // each made by the first thread that needs it
  Bins bins_;
};

}  // namespace rl::raster
