// Copies of built structures. A copy never depends on its source.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "bvh/input.h"
#include "support/result.h"

namespace rl::bvh {

// The bytes in use. A build leaves no gaps, so this is also the compacted size.
size_t currentSize(const std::byte* structure);

// Clones and compacts alike. Fails if `destination` is smaller than currentSize(source).
Status copy(const std::byte* source, std::span<std::byte> destination);

// The first 32 bytes of serialised data. To check compatibility, compare them with the driver's own.
struct Version {
  std::array<uint8_t, 16> driver;
  std::array<uint8_t, 16> compatibility;

  bool operator==(const Version&) const = default;
};

// Vulkan fixes this and the references after it. The structure's own bytes come last.
struct SerialHeader {
  Version version;
  uint64_t serialisedSize;
  uint64_t restoredSize;
  uint64_t referenceCount;
};

constexpr size_t referenceOffset(size_t index) { return sizeof(SerialHeader) + index * sizeof(uint64_t); }

// Fails on another version, and on sizes that disagree with each other.
Status checkSerialHeader(const SerialHeader& serial, const Version& version);
Error damagedHeader();

// Changes whenever serialised data does, so it belongs in Version::compatibility.
constexpr uint32_t kFormatVersion = 1;

// `data` is the first 32 bytes of serialised data.
bool isCompatible(const void* data, const Version& version);

// The number of bottom-level references after the serialised header: one for each instance.
size_t referenceCount(const std::byte* structure);

size_t serialisedSize(const std::byte* structure);

// Writes serialisedSize(structure) bytes, which start with Vulkan's header: the version, the serialised size,
// the size when restored, the number of references, and each instance's bottom-level address (0 if inactive).
void serialise(const std::byte* structure, const Version& version, std::byte* data);

// Instances follow the references that `data` now holds. Their bottom levels may be restored later.
Status deserialise(const std::byte* data, const Version& version, std::span<std::byte> destination,
                   const ReferenceResolver& resolve = {});

}  // namespace rl::bvh
