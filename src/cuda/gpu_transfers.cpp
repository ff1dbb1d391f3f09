#include "cuda/gpu_transfers.h"

#include <algorithm>

#include "support/align.h"

namespace rl::cuda {
namespace {

constexpr uint32_t kBlockSize = 256;
constexpr uint32_t kBlocksPerMultiprocessor = 8;

bool isContiguous(const Rows& rows, const RowCounts& counts) {
  return (counts.rows == 1 || rows.rowPitch == counts.rowSize) &&
         (counts.planes == 1 || rows.planePitch == counts.rowSize * counts.rows);
}

}  // namespace

Status GpuTransfers::copyRows(const Rows& to, const Rows& from, const RowCounts& counts) {
  uint64_t size = counts.rowSize * counts.rows * counts.planes;
  if (size == 0 || (isContiguous(to, counts) && isContiguous(from, counts)))
    return copy(to.address, from.address, size);
  uint32_t blocks = std::min<uint64_t>(divideUp(size, kBlockSize),
                                       uint64_t{gpu_.info().multiprocessors} * kBlocksPerMultiprocessor);
  return gpu_.launch(RL_TRY(rowKernel()), {{blocks, 1, 1}, {kBlockSize, 1, 1}}, to, from, counts);
}

Result<Kernel> GpuTransfers::rowKernel() {
  std::scoped_lock lock(mutex_);
  if (!module_) module_ = RL_TRY(gpu_.load(copyRowsPtx()));
  return module_->kernel("copyRows");
}

}  // namespace rl::cuda
