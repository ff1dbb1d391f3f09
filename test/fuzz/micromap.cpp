// Serialised opacity micromaps.
#include "bvh/micromap.h"

#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

constexpr bvh::Version kVersion{{1}, {2}};

std::string serialised(const std::vector<std::byte>& micromap) {
  std::string bytes(bvh::serialisedMicromapSize(micromap.data()), 0);
  bvh::serialiseMicromap(micromap.data(), kVersion, reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

std::vector<std::string> examples() {
  const abi::MicromapEntry entries[] = {{0, 2, 2}, {4, 0, 1}};
  const uint8_t states[] = {1, 2, 3, 4, 1};
  const bvh::MicromapInput input{
      .count = 2, .stateBytes = sizeof states, .entries = entries, .states = states};
  std::vector<std::byte> micromap(bvh::micromapSizeFor(input));
  bvh::buildMicromap(input, micromap).value();
  return {serialised(micromap)};
}

bool accepts(std::string_view input) {
  // Vulkan passes no size, so the application answers for the one in the header.
  const auto* data = reinterpret_cast<const std::byte*>(input.data());
  if (input.size() < sizeof kVersion + bvh::micromapSizeFor({}) ||
      bvh::serialisedMicromapSize(data + sizeof kVersion) > input.size())
    return false;
  std::vector<std::byte> restored(bvh::micromapSize(data + sizeof kVersion));
  if (!bvh::deserialiseMicromap(data, kVersion, restored)) return false;
  for (const abi::MicromapEntry& entry : bvh::entriesOf(restored.data()))
    expect(entry.offset + bvh::stateBytesOf(entry.level, entry.bitsPerState) <= restored.size(),
           "states lie outside the micromap");
  expect(input.starts_with(serialised(restored)), "a restored micromap has other bytes");
  return true;
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz
