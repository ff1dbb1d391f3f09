// A device's memory, and the work that moves its bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "abi/rows.h"
#include "support/result.h"

namespace rl {

// On a device that shares the host's memory, the two are the same.
enum class MemoryKind {
  Local,   // the fastest for shaders
  Mapped,  // the host can read and write it
};

// Zeroed at first, and aligned to kMemoryAlignment. It may be destroyed while queued work still uses it.
class Memory {
 public:
  virtual ~Memory() = default;
  virtual std::byte* host() const = 0;  // null if the host cannot reach it
  virtual uint64_t address() const = 0;
};

constexpr size_t kMemoryAlignment = 256;

struct MemoryRange {
  uint64_t address = 0;
  uint64_t size = 0;
};

using abi::RowCounts;
using abi::Rows;

// Addresses are the device's. A copy's source and target do not overlap.
class Transfers {
 public:
  virtual ~Transfers() = default;

  virtual Status copy(uint64_t to, uint64_t from, uint64_t size) = 0;
  virtual Status copyRows(const Rows& to, const Rows& from, const RowCounts& counts) = 0;
  virtual Status fill(uint64_t to, uint32_t word, uint64_t count) = 0;
  // `bytes` is not the device's memory, and has been read by the time this returns.
  virtual Status upload(uint64_t to, std::span<const std::byte> bytes) = 0;
  // Waits for queued work.
  virtual Status download(std::span<std::byte> bytes, uint64_t from) = 0;
};

}  // namespace rl
