// Where each descriptor lies in a set's flat memory.
#pragma once

#include <map>
#include <vector>

#include "abi/descriptors.h"
#include "abi/image.h"
#include "support/result.h"
#include "vulkan/properties.h"

namespace rl::vulkan {

// Shaders never read this one. Binding the set turns it into a BufferDescriptor.
struct DynamicBufferDescriptor {
  abi::BufferDescriptor buffer;
  uint64_t bufferEnd;
};

// The elements of an inline block are its bytes. The descriptor that shaders find it by comes just before
// them.
struct SetBinding {
  VkDescriptorType type;
  uint32_t count;
  uint32_t offset = 0;
  uint32_t stride = 0;
  bool hasVariableCount = false;
  bool isPartiallyBound = false;
  std::vector<abi::SamplerDescriptor> immutableSamplers;
  bool isChecked = false;  // in checking mode

  bool isDynamic() const {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
  bool isInline() const { return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK; }
  uint32_t headerSize() const { return isInline() ? sizeof(abi::BufferDescriptor) : 0; }
  uint32_t mostElements() const { return isInline() ? kMaxInlineBlockSize : kMaxDescriptors; }
  // Unless all descriptors must be valid, one that no invocation uses may name memory that has been freed.
  bool isPushable() const {
    return (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
            isInline()) &&
           !isPartiallyBound && !hasVariableCount;
  }
  bool hasSampler() const {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  // A sampler is the last part of its descriptor.
  uint32_t samplerOffset() const { return hasSampler() ? stride - sizeof(abi::SamplerDescriptor) : 0; }
};

struct SetLayout {
  static Result<SetLayout> make(const VkDescriptorSetLayoutCreateInfo& info);

  std::map<uint32_t, SetBinding> bindings;  // by number
  uint32_t size = 0;  // with a variable count at its greatest, as shaders check against that
};

}  // namespace rl::vulkan

// Sets outlive the handle of their layout.
struct VkDescriptorSetLayout_T {
  std::shared_ptr<const rl::vulkan::SetLayout> layout;
};
