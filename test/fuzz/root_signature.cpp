// Serialised root signatures, and their layout.
#include "dxil_support/containers.h"
#include "frontend/dxil/root_map.h"
#include "frontend/dxil/root_parser.h"
#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

using namespace raylathe;

std::vector<std::string> examples() {
  const RootSignature signature{.parameters = {RootConstants{{RegisterClass::ConstantBuffer, 0}, 3},
                                               RootDescriptor{{RegisterClass::UnorderedAccess, 1}},
                                               RootTable{{{{RegisterClass::UnorderedAccess, 2}, 4}}}},
                                .samplers = {{{RegisterClass::Sampler, 0}}}};
  return {test::rootSignaturePart(signature, test::RootVersion::V1_0).data,
          test::rootSignaturePart(signature).data};
}

bool accepts(std::string_view input) {
  const auto signature = dxil::parseRootSignature(input);
  if (!signature) return false;
  const auto map = dxil::mapRoot(*signature);
  if (!map) return false;
  for (const dxil::RootEntry& entry : map->entries)
    expect(map->find(entry.first) == &entry, "a register has no argument, or two");
  for (auto [offset, size] : map->arguments)
    expect(uint64_t{offset} + size <= map->size, "an argument lies outside the record");
  return true;
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz
