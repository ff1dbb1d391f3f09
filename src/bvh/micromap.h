// Opacity micromaps as objects of their own, in memory that the caller provides. One holds no address.
#pragma once

#include <algorithm>
#include <span>

#include "abi/micromap.h"
#include "bvh/copy.h"

namespace rl::bvh {

constexpr uint64_t stateBytesOf(uint32_t level, uint32_t bitsPerState) {
  return ((uint64_t{bitsPerState} << 2 * std::min(level, abi::kMaxMicromapLevel)) + 7) / 8;
}

struct MicromapInput {
  uint64_t count = 0;       // of triangles
  uint64_t stateBytes = 0;  // of them all
  const void* entries = nullptr;
  size_t stride = sizeof(abi::MicromapEntry);
  const void* states = nullptr;  // what the entries' offsets count from
};

// Reads only the two numbers.
size_t micromapSizeFor(const MicromapInput& input);

// Fails on an entry that Vulkan does not allow, and if the entries have more states than `input` says.
Status buildMicromap(const MicromapInput& input, std::span<std::byte> storage);

// Entries' offsets count from `micromap`.
std::span<const abi::MicromapEntry> entriesOf(const std::byte* micromap);

// The bytes in use, which is also the compacted size.
size_t micromapSize(const std::byte* micromap);
Status copyMicromap(const std::byte* source, std::span<std::byte> destination);

// Serialised data is the version and then the micromap's own bytes.
size_t serialisedMicromapSize(const std::byte* micromap);
void serialiseMicromap(const std::byte* micromap, const Version& version, std::byte* data);
Status deserialiseMicromap(const std::byte* data, const Version& version, std::span<std::byte> destination);

}  // namespace rl::bvh
