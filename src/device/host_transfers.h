#pragma once

#include "device/memory.h"

namespace rl {

// Only for memory that is the host's own.
inline std::byte* hostPointer(uint64_t address) { return reinterpret_cast<std::byte*>(address); }
inline uint64_t hostAddress(const void* data) { return reinterpret_cast<uint64_t>(data); }

// Works at once, on the host's addresses.
class HostTransfers : public Transfers {
 public:
  Status copy(uint64_t to, uint64_t from, uint64_t size) override;
  Status copyRows(const Rows& to, const Rows& from, const RowCounts& counts) override;
  Status fill(uint64_t to, uint32_t word, uint64_t count) override;
  Status upload(uint64_t to, std::span<const std::byte> bytes) override;
  Status download(std::span<std::byte> bytes, uint64_t from) override;
};

}  // namespace rl
