#include "frontend/dxil/root_map.h"

#include <algorithm>

#include "support/align.h"

namespace rl::dxil {
namespace {

using raylathe::DescriptorRange;
using Kind = RootEntry::Kind;

constexpr uint32_t kMaxArgumentBytes = 1 << 16;

// Runs that could overlap become neighbours.
auto orderOf(const Register& place) { return std::tuple(place.kind, place.space, place.number); }

// Sorts the runs, and returns a register that two of them hold.
std::optional<Register> findOverlap(std::vector<RootEntry>& entries) {
  std::ranges::sort(entries, {}, [](const RootEntry& entry) { return orderOf(entry.first); });
  auto pair = std::ranges::adjacent_find(
      entries, [](const RootEntry& one, const RootEntry& next) { return one.holds(next.first); });
  return pair == entries.end() ? std::nullopt : std::optional(pair[1].first);
}

class Mapper {
 public:
  Status add(const raylathe::RootConstants& constants) {
    if (constants.place.kind != RegisterClass::ConstantBuffer)
      return invalidInput("root constants need a register b, and not ", nameOf(constants.place));
    RL_TRY(addArgument(uint64_t{constants.words} * sizeof(uint32_t), sizeof(uint32_t)));
    addEntry(Kind::Constants, constants.place).words = constants.words;
    return {};
  }

  Status add(const raylathe::RootDescriptor& descriptor) {
    if (descriptor.place.kind == RegisterClass::Sampler)
      return invalidInput("a root descriptor cannot be the sampler ", nameOf(descriptor.place));
    RL_TRY(addArgument(sizeof(uint64_t), sizeof(uint64_t)));
    addEntry(Kind::Descriptor, descriptor.place);
    return {};
  }

  Status add(const raylathe::RootTable& table) {
    RL_TRY(addArgument(sizeof(uint64_t), sizeof(uint64_t)));
    auto isOfSamplers = [](const DescriptorRange& range) {
      return range.first.kind == RegisterClass::Sampler;
    };
    uint64_t end = 0;
    for (const DescriptorRange& range : table.ranges) {
      if (isOfSamplers(range) != isOfSamplers(table.ranges[0]))
        return invalidInput("a descriptor table cannot mix samplers with other resources");
      end = RL_TRY(addRange(range, range.offset == DescriptorRange::kAppend ? end : range.offset));
    }
    return {};
  }

  RootMap map;

 private:
  Status addArgument(uint64_t size, uint32_t alignment) {
    uint32_t offset = alignUp(map.size, alignment);
    if (offset + size > kMaxArgumentBytes)
      return unsupported("the arguments of a root signature have at most ", kMaxArgumentBytes, " bytes");
    map.arguments.push_back({offset, uint32_t(size)});
    map.size = offset + size;
    return {};
  }

  RootEntry& addEntry(Kind kind, const Register& first) {
    return map.entries.emplace_back(kind, first, first.number, map.arguments.size() - 1,
                                    map.arguments.back().offset);
  }

  // Returns where the range ends in its table.
  Result<uint64_t> addRange(const DescriptorRange& range, uint64_t start) {
    bool isBounded = range.count != DescriptorRange::kUnbounded;
    if (range.count == 0) return invalidInput("the range at ", nameOf(range.first), " is empty");
    if (start >= UINT32_MAX)
      return invalidInput("the range at ", nameOf(range.first), " is appended to one that has no end");
    if (isBounded && range.count - 1 > UINT32_MAX - range.first.number)
      return invalidInput("the range at ", nameOf(range.first), " runs past the last register");
    RootEntry& entry = addEntry(Kind::Table, range.first);
    entry.last = isBounded ? range.first.number + range.count - 1 : UINT32_MAX;
    entry.tableOffset = start;
    return start + range.count;
  }
};

}  // namespace

std::string nameOf(const Register& place) {
  constexpr std::string_view kLetters = "tubs";
  char letter = size_t(place.kind) < kLetters.size() ? kLetters[size_t(place.kind)] : '?';
  return letter + std::to_string(place.number) + (place.space ? ":space" + std::to_string(place.space) : "");
}

std::string mention(const std::string& name, const Register& place) {
  return (name.empty() ? "the resource" : "'" + name + "'") + " at " + nameOf(place);
}

RootEntry RootEntry::from(const Register& place) const {
  RootEntry rest = *this;
  rest.first = place;
  rest.tableOffset = std::min<uint64_t>(uint64_t{tableOffset} + (place.number - first.number), UINT32_MAX);
  return rest;
}

const RootEntry* RootMap::find(const Register& place) const {
  auto after = std::ranges::upper_bound(entries, orderOf(place), {},
                                        [](const RootEntry& entry) { return orderOf(entry.first); });
  return after != entries.begin() && after[-1].holds(place) ? &after[-1] : nullptr;
}

Result<RootMap> mapRoot(const raylathe::RootSignature& signature) {
  Mapper mapper;
  for (size_t i = 0; i < signature.parameters.size(); ++i)
    if (Status done = std::visit([&](const auto& one) { return mapper.add(one); }, signature.parameters[i]);
        !done)
      return makeError(done.error().kind, "parameter ", i, " of the root signature: ", done.error().message);
  for (uint32_t index = 0; const auto& [place, sampler] : signature.samplers) {
    if (place.kind != RegisterClass::Sampler)
      return invalidInput("a static sampler needs a register s, and not ", nameOf(place));
    mapper.map.entries.push_back({Kind::StaticSampler, place, place.number, index++});
  }
  if (std::optional<Register> twice = findOverlap(mapper.map.entries))
    return invalidInput("the root signature has the register ", nameOf(*twice), " twice");
  return std::move(mapper.map);
}

Status checkApart(const RootMap& global, const RootMap& local) {
  std::vector<RootEntry> both = global.entries;
  both.insert(both.end(), local.entries.begin(), local.entries.end());
  if (std::optional<Register> twice = findOverlap(both))
    return invalidInput("the register ", nameOf(*twice),
                        " is in both the global and the local root signature");
  return {};
}

}  // namespace rl::dxil
