#include "vulkan/set_layout.h"

#include "debug/session.h"
#include "support/align.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/image.h"

namespace rl::vulkan {
namespace {

// Shaders reach a descriptor by a 32-bit offset.
constexpr uint64_t kMaxSetSize = INT32_MAX;
constexpr uint64_t kBindingAlignment = 16;  // as of any uniform buffer

Result<uint32_t> descriptorSize(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
      return sizeof(abi::SamplerDescriptor);
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return sizeof(abi::ImageDescriptor) + sizeof(abi::SamplerDescriptor);
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return sizeof(abi::ImageDescriptor);
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
      return sizeof(abi::BufferDescriptor);
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return sizeof(DynamicBufferDescriptor);
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
      return sizeof(abi::StructureDescriptor);
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return 1;
    default:
      return unsupported("the descriptor type ", type, " is not supported");
  }
}

Result<SetBinding> makeBinding(const VkDescriptorSetLayoutBinding& info, VkDescriptorBindingFlags flags) {
  SetBinding binding{info.descriptorType, info.descriptorCount};
  if (binding.count > binding.mostElements())
    return unsupported("binding ", info.binding, " has more than ", binding.mostElements(),
                       binding.isInline() ? " bytes" : " descriptors");
  binding.stride = RL_TRY(descriptorSize(info.descriptorType));
  binding.hasVariableCount = flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
  binding.isPartiallyBound = flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
  if (binding.hasSampler() && info.pImmutableSamplers)
    for (VkSampler sampler : std::span(info.pImmutableSamplers, binding.count))
      binding.immutableSamplers.push_back(*sampler);
  return binding;
}

}  // namespace

Result<SetLayout> SetLayout::make(const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = findExtension<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  SetLayout layout;
  for (uint32_t i = 0; i < info.bindingCount; ++i) {
    const VkDescriptorBindingFlags bindingFlags = flags && flags->bindingCount ? flags->pBindingFlags[i] : 0;
    layout.bindings.emplace(info.pBindings[i].binding, RL_TRY(makeBinding(info.pBindings[i], bindingFlags)));
  }
  for (auto& [number, binding] : layout.bindings) {
    const uint64_t start = alignUp(uint64_t{layout.size}, kBindingAlignment) + binding.headerSize();
    const uint64_t end = start + uint64_t{binding.count} * binding.stride;
    if (end > kMaxSetSize) return unsupported("a descriptor set needs more than ", kMaxSetSize, " bytes");
    binding.offset = start;
    layout.size = end;
  }
  return layout;
}

VkResult vkCreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                                     const VkAllocationCallbacks*, VkDescriptorSetLayout* handle) {
  auto layout = SetLayout::make(*info);
  if (!layout) return report(layout.error());
  for (auto& [number, binding] : layout->bindings) binding.isChecked = debug::checkingOf(device->backEnd());
  return create(handle, std::make_shared<SetLayout>(std::move(*layout)));
}

void vkDestroyDescriptorSetLayout(VkDevice, VkDescriptorSetLayout layout, const VkAllocationCallbacks*) {
  delete layout;
}

void vkGetDescriptorSetLayoutSupport(VkDevice, const VkDescriptorSetLayoutCreateInfo* info,
                                     VkDescriptorSetLayoutSupport* support) {
  support->supported = VK_FALSE;  // in case memory runs out
  const auto layout = SetLayout::make(*info);
  support->supported = bool(layout);
  auto* variable = findExtension<VkDescriptorSetVariableDescriptorCountLayoutSupport>(
      *support, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT);
  if (!variable) return;
  variable->maxVariableDescriptorCount = 0;
  if (!layout || layout->bindings.empty()) return;
  if (const SetBinding& last = layout->bindings.rbegin()->second; last.hasVariableCount)
    variable->maxVariableDescriptorCount =
        std::min<uint64_t>(last.mostElements(), (kMaxSetSize - last.offset) / last.stride);
}

}  // namespace rl::vulkan
