// A device's acceleration structures. Every address, those in a bvh::BuildInput included, is the device's.
// A structure is named by the address of its storage. Work is queued, in order with the device's other work.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bvh/build.h"
#include "device/memory.h"
#include "support/result.h"

namespace rl {

// Of storage, and of scratch.
constexpr uint32_t kStructureAlignment = bvh::kStorageAlignment;

struct StructureBuild {
  bvh::BuildInput input;
  uint64_t source = 0;  // the structure to refit, which may be the destination; 0 for a build
  MemoryRange destination;
  MemoryRange scratch;
};

struct StructureProperties {
  uint64_t currentSize = 0;
  uint64_t compactedSize = 0;
  uint64_t serialisedSize = 0;
  uint64_t referenceCount = 0;  // of bottom levels, in the serialised header
};

enum class StructureCopy { Clone, Compact };

class Structures {
 public:
  virtual ~Structures() = default;

  // Reads only the level, the flags, and each geometry's kind and count.
  virtual bvh::Sizes sizesOf(const bvh::BuildInput& input) const = 0;

  // No build depends on another of the batch.
  virtual Status build(std::span<const StructureBuild> builds) = 0;
  virtual Status copy(uint64_t source, MemoryRange destination, StructureCopy mode) = 0;

  // Waits for queued work.
  virtual Result<std::vector<StructureProperties>> properties(std::span<const uint64_t> structures) = 0;

  // Serialised data is as in bvh/copy.h. Only a device with the same format can restore it.
  virtual uint32_t format() const = 0;
  virtual Status serialise(uint64_t structure, const bvh::Version& version, uint64_t data) = 0;
  virtual Status deserialise(uint64_t data, const bvh::Version& version, MemoryRange destination) = 0;
};

}  // namespace rl
