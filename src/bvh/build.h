// Builds and updates acceleration structures in memory that the caller provides.
//
// A structure is named by the address of its storage. What storage and scratch held before has no effect, and
// neither has the number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bvh/copy.h"
#include "bvh/input.h"
#include "support/result.h"
#include "support/worker_pool.h"

namespace rl::bvh {

constexpr size_t kStorageAlignment = 256;
constexpr size_t kScratchAlignment = 1;

constexpr uint32_t kMaxGeometries = (1u << 24) - 1;
constexpr uint32_t kMaxPrimitives = (1u << 29) - 1;  // in all the geometries of one bottom level
constexpr uint32_t kMaxInstances = (1u << 24) - 1;

// In bytes. Each is enough for any input with the same or smaller counts.
struct Sizes {
  size_t storage;
  size_t buildScratch;
  size_t updateScratch;
};

// Reads only the level, the flags, and each geometry's kind and counts.
Sizes sizesOf(const BuildInput& input);

// Refuses input past a limit, mixed kinds of geometry, and storage or scratch that is too small. If it fails
// later, for lack of memory or over a micromap, it leaves an empty structure.
//
// A large build spreads over the pool, and a small one stays on the calling thread. Builds share nothing, so
// run those of one command as `pool.forEach(count, [&](size_t i) { build(..., pool); })`.
Status build(const BuildInput& input, std::span<std::byte> storage, std::span<std::byte> scratch,
             WorkerPool& pool);

// Refits `source` to `input`, whose counts must be those it was built from. `destination` may be `source`
// itself, and needs only its current size. If memory runs out, it is refitted in part, and can be updated
// again.
Status update(const BuildInput& input, const std::byte* source, std::span<std::byte> destination,
              std::span<std::byte> scratch, WorkerPool& pool);

}  // namespace rl::bvh
