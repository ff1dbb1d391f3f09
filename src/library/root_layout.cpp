#include "library/root_layout.h"

#include <algorithm>
#include <map>

#include "library/descriptors.h"
#include "support/align.h"
#include "support/result.h"

namespace raylathe {
namespace {

constexpr uint64_t kMaxTableSize = 1 << 30;
constexpr uint32_t kMaxPushConstantSize = 1 << 16;

using Bindings = std::map<std::pair<uint32_t, uint32_t>, rl::RootBinding>;

void addBinding(Bindings& bindings, const Place& place, Parameter::Kind kind, uint32_t count) {
  rl::RootBinding& binding = bindings[{place.set, place.binding}];
  bool isFirst = binding.stride == 0;
  binding.isPushable = (isFirst || binding.isPushable) && kind == Parameter::Kind::UniformBuffer;
  binding.set = place.set;
  binding.binding = place.binding;
  binding.count = std::max(binding.count, count);
  binding.stride = std::max(binding.stride, descriptorSize(kind));
  if (kind == Parameter::Kind::Texture) binding.samplerOffset = offsetof(TextureDescriptor, sampler);
}

}  // namespace

Result<RootLayout> layOutRoot(std::span<const Signature* const> shaders, uint32_t unsizedCount) {
  rl::RootSignature signature;
  Bindings bindings;
  for (const Signature* shader : shaders) {
    signature.constantWords = std::max(signature.constantWords, rl::divideUp(shader->constantSize, 4));
    for (size_t i = 0; i < shader->parameters.size(); ++i)
      if (const Parameter& parameter = shader->parameters[i]; !shader->places[i].offset)
        addBinding(bindings, shader->places[i], parameter.kind,
                   parameter.count ? parameter.count : unsizedCount);
    for (const FixedSampler& fixed : shader->fixedSamplers)
      addBinding(bindings, fixed.place, Parameter::Kind::Sampler, 1);
  }

  if (signature.constantWords > kMaxPushConstantSize / 4)
    return rl::unsupported("push constants have at most ", kMaxPushConstantSize, " bytes");
  uint32_t tableWord = rl::alignUp(signature.constantWords, 2);
  signature.words = tableWord + 2;
  uint64_t size = 0;
  for (auto& [place, binding] : bindings) {
    binding.tableWord = tableWord;
    binding.offset = size;
    signature.bindings.push_back(binding);
    size += uint64_t{binding.count} * binding.stride;
    if (size > kMaxTableSize)
      return rl::unsupported("set ", binding.set, ", binding ", binding.binding, " has too many descriptors");
  }
  return RootLayout{std::move(signature), static_cast<uint32_t>(size)};
}

std::vector<uint32_t> rootWordsOf(const RootLayout& root, std::span<const std::byte> pushConstants,
                                  uint64_t table) {
  std::vector<uint32_t> words(root.signature.words);
  std::span bytes = std::as_writable_bytes(std::span(words));
  std::ranges::copy(pushConstants, bytes.begin());
  std::ranges::copy(bytesOf(table), bytes.last(sizeof(table)).begin());
  return words;
}

const rl::RootBinding* findBinding(const rl::RootSignature& signature, uint32_t set, uint32_t binding) {
  auto found = std::ranges::find_if(signature.bindings, [&](const rl::RootBinding& candidate) {
    return candidate.set == set && candidate.binding == binding;
  });
  return found == signature.bindings.end() ? nullptr : &*found;
}

}  // namespace raylathe
