#include "bvh/pieces.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace rl::bvh {

size_t joinFronts(std::span<Item> items, std::span<const size_t> frontSizes, WorkerPool& pool) {
  const size_t total = std::reduce(frontSizes.begin(), frontSizes.end());
  std::vector<std::span<Item>> gaps, strays;
  for (size_t piece = 0; piece < frontSizes.size(); ++piece) {
    size_t start = piece * kPieceSize, frontEnd = start + frontSizes[piece];
    size_t gapEnd = std::min(start + kPieceSize, total), strayStart = std::max(start, total);
    if (frontEnd < gapEnd) gaps.push_back(items.subspan(frontEnd, gapEnd - frontEnd));
    if (strayStart < frontEnd) strays.push_back(items.subspan(strayStart, frontEnd - strayStart));
  }

  std::vector<std::pair<std::span<Item>, Item*>> swaps;
  for (auto gap = gaps.begin(), stray = strays.begin(); gap != gaps.end();) {
    size_t count = std::min(gap->size(), stray->size());
    swaps.emplace_back(gap->first(count), stray->data());
    *gap = gap->subspan(count);
    *stray = stray->subspan(count);
    if (gap->empty()) ++gap;
    if (stray->empty()) ++stray;
  }
  pool.forEach(swaps.size(), [&](size_t i) {
    auto [gap, stray] = swaps[i];
    std::swap_ranges(gap.begin(), gap.end(), stray);
  });
  return total;
}

}  // namespace rl::bvh
