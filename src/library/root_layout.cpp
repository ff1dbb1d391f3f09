#include "library/root_layout.h"

#include <algorithm>
#include <map>

#include "abi/descriptors.h"
#include "library/shader_state.h"
#include "support/align.h"

namespace raylathe {
namespace {

constexpr uint64_t kMaxTableSize = 1 << 30;
constexpr uint32_t kMaxPushConstantSize = 1 << 16;

uint32_t descriptorSize(rl::ResourceKind kind) {
  switch (kind) {
    case rl::ResourceKind::UniformBuffer:
    case rl::ResourceKind::StorageBuffer:
      return sizeof(rl::abi::BufferDescriptor);
    case rl::ResourceKind::StorageImage:
    case rl::ResourceKind::SampledImage:
      return sizeof(rl::abi::ImageDescriptor);
    case rl::ResourceKind::Sampler:
      return sizeof(rl::abi::SamplerDescriptor);
    case rl::ResourceKind::CombinedImageSampler:
      return sizeof(TextureDescriptor);
    case rl::ResourceKind::AccelerationStructure:
      return sizeof(rl::abi::StructureDescriptor);
  }
  return 0;
}

}  // namespace

Result<RootLayout> layOutRoot(std::span<const Shader> shaders, uint32_t unsizedCount) {
  rl::RootSignature signature;
  std::map<std::pair<uint32_t, uint32_t>, rl::RootBinding> bindings;
  for (const Shader& shader : shaders) {
    signature.constantWords =
        std::max(signature.constantWords, rl::divideUp(stateOf(shader).interface.pushConstantSize, 4));
    for (const rl::Resource& resource : stateOf(shader).interface.resources) {
      rl::RootBinding& binding = bindings[{resource.set, resource.binding}];
      bool isFirst = binding.stride == 0;
      binding.isPushable =
          (isFirst || binding.isPushable) && resource.kind == rl::ResourceKind::UniformBuffer;
      binding.set = resource.set;
      binding.binding = resource.binding;
      binding.count = std::max(binding.count, resource.count ? resource.count : unsizedCount);
      binding.stride = std::max(binding.stride, descriptorSize(resource.kind));
      if (resource.kind == rl::ResourceKind::CombinedImageSampler)
        binding.samplerOffset = offsetof(TextureDescriptor, sampler);
    }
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
