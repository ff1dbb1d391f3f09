#include "bvh/micromap.h"

#include <cstring>

#include "bvh/box.h"

namespace rl::bvh {
namespace {

// The entries follow, and then their states.
struct Header {
  uint32_t size;
  uint32_t count;
};

Status checkRoom(std::span<std::byte> storage, uint64_t needed) {
  if (needed > UINT32_MAX) return invalidInput("a micromap has ", needed, " bytes, and the limit is 4 GiB");
  if (storage.size() >= needed) return {};
  return invalidInput("a micromap needs ", needed, " bytes of storage and has ", storage.size());
}

Status checkEntry(const abi::MicromapEntry& entry, uint64_t index) {
  if (entry.bitsPerState != 1 && entry.bitsPerState != 2)
    return invalidInput("triangle ", index, " of a micromap has the unknown format ", entry.bitsPerState);
  if (entry.level > abi::kMaxMicromapLevel)
    return invalidInput("triangle ", index, " of a micromap has the subdivision level ", entry.level,
                        ", and the limit is ", abi::kMaxMicromapLevel);
  return {};
}

}  // namespace

size_t micromapSizeFor(const MicromapInput& input) {
  return sizeof(Header) + input.count * sizeof(abi::MicromapEntry) + input.stateBytes;
}

Status buildMicromap(const MicromapInput& input, std::span<std::byte> storage) {
  const size_t room = micromapSizeFor(input);
  RL_TRY(checkRoom(storage, room));
  auto& header = *new (storage.data()) Header{uint32_t(room - input.stateBytes), 0};
  auto* entries = reinterpret_cast<abi::MicromapEntry*>(&header + 1);
  for (; header.count < input.count; ++header.count) {
    auto entry = loadUnaligned<abi::MicromapEntry>(bytesAt(input.entries, header.count * input.stride));
    RL_TRY(checkEntry(entry, header.count));
    const uint64_t bytes = stateBytesOf(entry.level, entry.bitsPerState);
    if (bytes > room - header.size)
      return invalidInput("the triangles of a micromap have more states than its usage counts say");
    std::memcpy(&storage[header.size], bytesAt(input.states, entry.offset), bytes);
    entries[header.count] = {header.size, entry.level, entry.bitsPerState};
    header.size += bytes;
  }
  return {};
}

std::span<const abi::MicromapEntry> entriesOf(const std::byte* micromap) {
  return {reinterpret_cast<const abi::MicromapEntry*>(micromap + sizeof(Header)),
          loadUnaligned<Header>(micromap).count};
}

size_t micromapSize(const std::byte* micromap) { return loadUnaligned<Header>(micromap).size; }

Status copyMicromap(const std::byte* source, std::span<std::byte> destination) {
  RL_TRY(checkRoom(destination, micromapSize(source)));
  std::memmove(destination.data(), source, micromapSize(source));
  return {};
}

size_t serialisedMicromapSize(const std::byte* micromap) { return sizeof(Version) + micromapSize(micromap); }

void serialiseMicromap(const std::byte* micromap, const Version& version, std::byte* data) {
  std::memcpy(data, &version, sizeof version);
  std::memcpy(data + sizeof version, micromap, micromapSize(micromap));
}

Status deserialiseMicromap(const std::byte* data, const Version& version, std::span<std::byte> destination) {
  if (!isCompatible(data, version))
    return invalidInput("a serialised micromap comes from another driver or version");
  const std::byte* micromap = data + sizeof version;
  const auto [size, count] = loadUnaligned<Header>(micromap);
  RL_TRY(checkRoom(destination, size));
  const Error damaged = invalidInput("a serialised micromap is damaged");
  if (size < micromapSizeFor({.count = count})) return damaged;
  for (uint32_t i = 0; i < count; ++i) {
    auto entry = loadUnaligned<abi::MicromapEntry>(micromap + micromapSizeFor({.count = i}));
    if (!checkEntry(entry, i) || entry.offset + stateBytesOf(entry.level, entry.bitsPerState) > size)
      return damaged;
  }
  return copyMicromap(micromap, destination);
}

}  // namespace rl::bvh
