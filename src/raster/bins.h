// Sorts work by tile, and keeps its order within each.
#pragma once

#include <vector>

#include "raster/arena.h"
#include "raster/box.h"
#include "raster/job.h"

namespace rl::raster {

// Finds the runs of one job after another.
class Binner {
 public:
  std::span<const Run> bin(const Job& job, const TileGrid& grid, Arena& arena);

 private:
  std::span<const Run> sort(const Job& job, const TileGrid& grid, size_t entries, Arena& arena);

  std::vector<uint32_t> counts_;  // by tile; all zero between jobs
  std::vector<uint32_t> touched_;
};

// The runs of many jobs.
class Bins {
 public:
  void fill(std::span<const Job> jobs, const TileGrid& grid);

  // Of the tiles that have any.
  size_t size() const { return begins_.size() - 1; }
  std::span<const Run* const> operator[](size_t i) const {
    return {&runs_[begins_[i]], begins_[i + 1] - begins_[i]};
  }

 private:
  std::vector<const Run*> runs_;
  std::vector<uint32_t> begins_, next_;
};

}  // namespace rl::raster
