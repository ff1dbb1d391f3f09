#pragma once

#include <algorithm>
#include <span>

#include "bvh/item.h"
#include "support/worker_pool.h"

namespace rl::bvh {

// Parallel work on items goes by pieces of a fixed size, so that results do not depend on the number of
// threads.
constexpr size_t kPieceSize = 16384;

inline std::span<Item> pieceOf(std::span<Item> items, size_t piece) {
  return items.subspan(piece * kPieceSize, std::min(kPieceSize, items.size() - piece * kPieceSize));
}

// Piece p starts with `frontSizes[p]` items. Swaps those to the start of `items`, and returns their number.
size_t joinFronts(std::span<Item> items, std::span<const size_t> frontSizes, WorkerPool& pool);

}  // namespace rl::bvh
