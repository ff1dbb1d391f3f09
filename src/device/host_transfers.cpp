#include "device/host_transfers.h"

#include <algorithm>
#include <cstring>

namespace rl {

Status HostTransfers::copy(uint64_t to, uint64_t from, uint64_t size) {
  if (size != 0) std::memmove(hostPointer(to), hostPointer(from), size);
  return {};
}

Status HostTransfers::copyRows(const Rows& to, const Rows& from, const RowCounts& counts) {
  // One long copy is quicker than many short ones.
  if (counts.rows > 1 && to.rowPitch == counts.rowSize && from.rowPitch == counts.rowSize)
    return copyRows(to, from, {counts.rowSize * counts.rows, 1, counts.planes});
  for (uint32_t plane = 0; plane < counts.planes; ++plane)
    for (uint32_t row = 0; row < counts.rows; ++row)
      RL_TRY(copy(to.at(plane, row), from.at(plane, row), counts.rowSize));
  return {};
}

Status HostTransfers::fill(uint64_t to, uint32_t word, uint64_t count) {
  std::fill_n(reinterpret_cast<uint32_t*>(to), count, word);
  return {};
}

Status HostTransfers::upload(uint64_t to, std::span<const std::byte> bytes) {
  return copy(to, hostAddress(bytes.data()), bytes.size());
}

Status HostTransfers::download(std::span<std::byte> bytes, uint64_t from) {
  return copy(hostAddress(bytes.data()), from, bytes.size());
}

}  // namespace rl
