#include "bvh/micromap_section.h"

#include <algorithm>
#include <unordered_map>

#include "bvh/micromap.h"
#include "bvh/structure.h"
#include "support/align.h"

namespace rl::bvh {
namespace {

using abi::MicromapEntry;

// Vulkan's special indices, from -1 down, stand for these states. Each has a byte, as a map of level 0.
constexpr uint8_t kUniformStates[] = {abi::kMicroTransparent, abi::kMicroOpaque,
                                      abi::kMicroUnknownTransparent, abi::kMicroUnknownOpaque};

// Offsets have 32 bits.
constexpr size_t kLargestSection = (size_t{1} << 32) - abi::kBlockSize;

bool allowsNewMicromaps(const BuildInput& input) {
  return input.flags & (kBuildAllowMicromapUpdate | kBuildAllowMicromapDataUpdate);
}

// Where the geometries' words and entries end.
size_t statesStart(const BuildInput& input) {
  size_t size = input.geometries.size() * sizeof(uint32_t);
  for (const Geometry& geometry : input.geometries)
    if (geometry.micromap) size += geometry.count * sizeof(MicromapEntry);
  return size;
}

// Indices are unsigned. Only the last few of their type are special, and those come back negative.
template <class Index>
int64_t loadIndex(const void* address) {
  const int64_t index = loadUnaligned<Index>(address), fromEnd = index - (int64_t{1} << 8 * sizeof(Index));
  return -fromEnd <= std::ssize(kUniformStates) ? fromEnd : index;
}

int64_t indexOf(const MicromapUse& use, uint32_t triangle) {
  if (use.indexType == IndexType::None) return triangle;
  const void* index = bytesAt(use.indices, triangle * use.stride);
  return use.indexType == IndexType::Uint16 ? loadIndex<uint16_t>(index) : loadIndex<uint32_t>(index);
}

class SectionWriter {
 public:
  explicit SectionWriter(std::span<std::byte> room) : room_(room) {}

  // Returns the bytes that it has used.
  Result<size_t> write(const BuildInput& input) {
    end_ = statesStart(input);
    uniformStates_ = RL_TRY(append(std::as_bytes(std::span(kUniformStates))));
    auto* starts = reinterpret_cast<uint32_t*>(room_.data());
    auto* entry = reinterpret_cast<MicromapEntry*>(starts + input.geometries.size());
    for (const Geometry& geometry : input.geometries) {
      *starts++ = geometry.micromap ? reinterpret_cast<std::byte*>(entry) - room_.data() : 0;
      for (uint32_t triangle = 0; geometry.micromap && triangle < geometry.count; ++triangle)
        *entry++ = RL_TRY(entryFor(*geometry.micromap, triangle));
    }
    return end_;
  }

 private:
  Result<uint32_t> append(std::span<const std::byte> bytes) {
    if (end_ + bytes.size() > kLargestSection)
      return invalidInput("the micromaps of a bottom level take more than 4 GiB");
    if (end_ + bytes.size() > room_.size())
      return invalidInput("triangles use more of a micromap than the usage counts of their build say");
    std::ranges::copy(bytes, &room_[end_]);
    return uint32_t(std::exchange(end_, end_ + bytes.size()));
  }

  Result<MicromapEntry> entryFor(const MicromapUse& use, uint32_t triangle) {
    const int64_t index = indexOf(use, triangle);
    if (index < 0) return MicromapEntry{uint32_t(uniformStates_ - 1 - index), 0, 2};
    const auto* micromap = static_cast<const std::byte*>(use.micromap);
    const std::span entries = micromap ? entriesOf(micromap) : std::span<const MicromapEntry>();
    if (index + use.base >= std::ssize(entries))
      return invalidInput("triangle ", triangle, " names entry ", index + use.base,
                          " of a micromap that has ", entries.size());
    MicromapEntry entry = entries[index + use.base];
    const std::span states(micromap + entry.offset, stateBytesOf(entry.level, entry.bitsPerState));
    uint32_t& copy = copies_[states.data()];
    if (!copy) copy = RL_TRY(append(states));
    entry.offset = copy;
    return entry;
  }

  std::span<std::byte> room_;
  size_t end_ = 0;
  uint32_t uniformStates_ = 0;
  std::unordered_map<const std::byte*, uint32_t> copies_;  // triangles share states as they did
};

}  // namespace

size_t micromapSectionSize(const BuildInput& input) {
  if (std::ranges::none_of(input.geometries, [](const Geometry& each) { return each.micromap.has_value(); }))
    return 0;
  size_t size = statesStart(input) + sizeof kUniformStates;
  for (const Geometry& geometry : input.geometries)
    size += geometry.micromap ? geometry.micromap->stateBytes : 0;
  // Usage counts tell of a shared entry once for each triangle, so they may pass the limit when states do
  // not.
  return std::min(alignUp(size, abi::kBlockSize), kLargestSection);
}

Status addMicromapSection(const BuildInput& input, std::byte* structure) {
  auto& header = *reinterpret_cast<abi::StructureHeader*>(structure);
  const std::span room(structure + header.size, micromapSectionSize(input));
  if (room.empty()) return {};
  const size_t used = RL_TRY(SectionWriter(room).write(input));
  const size_t kept = allowsNewMicromaps(input) ? room.size() : alignUp(used, abi::kBlockSize);
  std::ranges::fill(room.subspan(used, kept - used), std::byte{});
  header.micromaps = std::exchange(header.size, header.size + kept);
  return {};
}

Status updateMicromapSection(const BuildInput& input, std::byte* structure) {
  if (!allowsNewMicromaps(input)) return {};
  const abi::StructureHeader& header = headerOf(structure);
  const std::span room(structure + header.micromaps, header.size - header.micromaps);
  for (size_t i = 0; i < input.geometries.size(); ++i) {
    bool hadOne = header.micromaps && reinterpret_cast<const uint32_t*>(room.data())[i];
    if (hadOne != input.geometries[i].micromap.has_value())
      return invalidInput("an update gives geometry ", i, " a micromap or takes it away");
  }
  if (header.micromaps) RL_TRY(SectionWriter(room).write(input));
  return {};
}

}  // namespace rl::bvh
