#include "root_layout.h"

#include <algorithm>
#include <map>

#include "abi/descriptors.h"
#include "support/align.h"

namespace rl::tool {
namespace {

constexpr uint64_t kMaxTableSize = 1 << 30;

uint32_t descriptorSize(ResourceKind kind) {
  switch (kind) {
    case ResourceKind::UniformBuffer:
    case ResourceKind::StorageBuffer:
      return sizeof(abi::BufferDescriptor);
    case ResourceKind::StorageImage:
    case ResourceKind::SampledImage:
      return sizeof(abi::ImageDescriptor);
    case ResourceKind::Sampler:
      return sizeof(abi::SamplerDescriptor);
    case ResourceKind::CombinedImageSampler:
      return sizeof(TextureDescriptor);
    case ResourceKind::AccelerationStructure:
      return sizeof(abi::StructureDescriptor);
  }
  return 0;
}

}  // namespace

Result<RootLayout> layOutRoot(std::span<const ShaderFile> shaders, uint32_t unsizedCount) {
  RootSignature signature;
  std::map<std::pair<uint32_t, uint32_t>, RootBinding> bindings;
  for (const ShaderFile& shader : shaders) {
    signature.constantWords =
        std::max(signature.constantWords, divideUp(shader.interface.pushConstantSize, 4));
    for (const Resource& resource : shader.interface.resources) {
      RootBinding& binding = bindings[{resource.set, resource.binding}];
      binding.set = resource.set;
      binding.binding = resource.binding;
      binding.count = std::max(binding.count, resource.count ? resource.count : unsizedCount);
      binding.stride = std::max(binding.stride, descriptorSize(resource.kind));
      if (resource.kind == ResourceKind::CombinedImageSampler)
        binding.samplerOffset = offsetof(TextureDescriptor, sampler);
    }
  }

  uint32_t tableWord = alignUp(signature.constantWords, 2);
  signature.words = tableWord + 2;
  uint64_t size = 0;
  for (auto& [place, binding] : bindings) {
    binding.tableWord = tableWord;
    binding.offset = size;
    signature.bindings.push_back(binding);
    size += uint64_t{binding.count} * binding.stride;
    if (size > kMaxTableSize)
      return unsupported("set ", binding.set, ", binding ", binding.binding, " has too many descriptors");
  }
  return RootLayout{std::move(signature), static_cast<uint32_t>(size)};
}

const RootBinding* findBinding(const RootSignature& signature, const Resource& resource) {
  auto found = std::ranges::find_if(signature.bindings, [&](const RootBinding& binding) {
    return binding.set == resource.set && binding.binding == resource.binding;
  });
  return found == signature.bindings.end() ? nullptr : &*found;
}

}  // namespace rl::tool
