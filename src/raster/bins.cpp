#include "raster/bins.h"

#include <utility>

namespace rl::raster {
namespace {

// If a job's primitives touch more tiles each than this, every tile looks at all of them instead.
constexpr size_t kMostTilesEach = 16;

std::span<const Run> runsOver(const Box& box, const Job& job, const TileGrid& grid, Arena& arena) {
  Run* first = arena.allocate<Run>(sizeOf(tilesOf(box)));
  Run* next = first;
  grid.forEachTile(box,
                   [&](uint32_t tile) { *next++ = {&job, nullptr, uint32_t(job.primitives.size()), tile}; });
  return {first, next};
}

}  // namespace

std::span<const Run> Binner::bin(const Job& job, const TileGrid& grid, Arena& arena) {
  if (job.clear) return runsOver(job.clear->box(), job, grid, arena);
  if (job.primitives.empty()) return {};
  Box all = job.primitives[0].bounds;
  size_t entries = 0;
  for (const Primitive& primitive : job.primitives) {
    all = unite(all, primitive.bounds);
    entries += sizeOf(tilesOf(primitive.bounds));
  }
  bool isWorthSorting = entries <= kMostTilesEach * job.primitives.size() && sizeOf(tilesOf(all)) > 1;
  return isWorthSorting ? sort(job, grid, entries, arena) : runsOver(all, job, grid, arena);
}

std::span<const Run> Binner::sort(const Job& job, const TileGrid& grid, size_t entries, Arena& arena) {
  if (counts_.size() < grid.size()) counts_.resize(grid.size());
  touched_.clear();
  touched_.reserve(grid.size());
  auto* members = arena.allocate<uint32_t>(entries);
  auto* runs = arena.reserve<Run>(std::min<size_t>(entries, grid.size()));
  for (const Primitive& primitive : job.primitives)
    grid.forEachTile(primitive.bounds, [&](uint32_t tile) {
      if (counts_[tile]++ == 0) touched_.push_back(tile);
    });

  arena.allocate<Run>(touched_.size());
  // Each tile's count becomes the place of its next member.
  for (uint32_t i = 0, begin = 0; i < touched_.size(); ++i) {
    runs[i] = {&job, members + begin, std::exchange(counts_[touched_[i]], begin), touched_[i]};
    begin += runs[i].count;
  }
  for (uint32_t i = 0; i < job.primitives.size(); ++i)
    grid.forEachTile(job.primitives[i].bounds, [&](uint32_t tile) { members[counts_[tile]++] = i; });
  for (uint32_t tile : touched_) counts_[tile] = 0;
  return {runs, touched_.size()};
}

void Bins::fill(std::span<const Job> jobs, const TileGrid& grid) {
  next_.assign(grid.size(), 0);
  for (const Job& job : jobs)
    for (const Run& run : job.runs) ++next_[run.tile];
  begins_.assign(1, 0);
  for (uint32_t& next : next_) {
    uint32_t count = std::exchange(next, begins_.back());
    if (count != 0) begins_.push_back(next + count);
  }
  runs_.resize(begins_.back());
  for (const Job& job : jobs)
    for (const Run& run : job.runs) runs_[next_[run.tile]++] = &run;
}

}  // namespace rl::raster
