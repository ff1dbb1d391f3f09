// A pass is a list of jobs. Any thread prepares a job and sorts it into tiles; then any thread paints a tile.
#pragma once

#include <memory>
#include <span>

#include "raster/clear.h"
#include "raster/prepared_draw.h"

namespace rl::raster {

struct Job;

// The part of a job that may touch one tile.
struct Run {
  const Job* job;
  const uint32_t* members;  // rising places among the job's primitives; null for all of them
  uint32_t count;
  uint32_t tile;
};

// A clear, or one stretch of some instances of a draw in one view.
struct Job {
  std::unique_ptr<const PreparedClear> clear;
  std::shared_ptr<const PreparedDraw> draw;
  Stretch stretch;
  uint32_t firstInstance = 0, instances = 0;
  uint32_t view = 0;

  // In the arena of the thread that prepared it.
  std::span<const Primitive> primitives;
  std::span<const Run> runs;
};

}  // namespace rl::raster
