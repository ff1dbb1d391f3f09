// Paints tiles. Each step runs over many fragments of one draw before the next begins: finding quads, early
// tests, shading, late tests, and merging into each attachment. Every step keeps their order.
#pragma once

#include "raster/job.h"
#include "raster/kernels.h"

namespace rl::raster {

// One for each thread.
class Painter {
 public:
  Painter(const Kernels& kernels, cpu::StageRunner& runner) : kernels_(kernels), runner_(runner) {}

  Status paint(const Box& tile, std::span<const Run* const> runs);

 private:
  static constexpr uint32_t kBatches = abi::kBlockInvocations / abi::kBatchLanes;
  static constexpr uint32_t kTileQuads = kTileWidth * kTileHeight / 4;

  void begin(const Job& job);
  Status cover(const Run& run, const Box& tile);
  Status drainQuads();
  Fragments pair(const Quad* quads, uint32_t count, abi::FragmentBatch* batches, uint32_t* live) const;
  Status queue(const Fragments& fragments);
  Status queueSamples(const Fragments& fragments);
  Status shade();
  Status end();
  void countPassed(const Fragments& fragments);

  const Kernels& kernels_;
  cpu::StageRunner& runner_;
  const PreparedDraw* draw_ = nullptr;
  bool isRagged_ = false;
  uint64_t passedSamples_ = 0, invocations_ = 0;
  uint32_t quadCount_ = 0;
  Quad quads_[2 * kBatches + kTileQuads + 2];
  uint32_t live_[kBatches];  // of the block's batches
  abi::FragmentBlock block_;
};

}  // namespace rl::raster
