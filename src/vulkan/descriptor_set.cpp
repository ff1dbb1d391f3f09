#include "vulkan/descriptor_set.h"

#include <cstring>

#include "abi/host_calls.h"
#include "vulkan/acceleration_structure.h"
#include "vulkan/device.h"
#include "vulkan/image.h"
#include "vulkan/memory.h"
#include "vulkan/pool.h"

struct VkDescriptorPool_T : rl::vulkan::Pool<VkDescriptorSet_T> {
  using Pool::Pool;
};

namespace rl::vulkan {
namespace {

// Steps through descriptors as updates do: past the end of one binding, into the next.
class Cursor {
 public:
  Cursor(const SetLayout& layout, uint32_t binding, uint32_t element)
      : at_(layout.bindings.find(binding)), end_(layout.bindings.end()), element_(element) {
    settle();
  }

  bool isValid() const { return at_ != end_; }
  const SetBinding& binding() const { return at_->second; }
  size_t offset() const { return binding().offset + element_ * binding().stride; }

  uint32_t remaining() const { return binding().count - element_; }

  void advance(uint32_t count) {
    element_ += count;
    settle();
  }

 private:
  void settle() {
    for (; isValid() && element_ >= binding().count; ++at_) element_ -= binding().count;
  }

  std::map<uint32_t, SetBinding>::const_iterator at_, end_;
  uint32_t element_;
};

// A template's data need not be aligned.
template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <class T>
void store(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

template <class Descriptor>
void storeOrNull(std::byte* to, const Descriptor* descriptor, const Descriptor& null = {}) {
  store(to, descriptor ? *descriptor : null);
}

abi::BufferDescriptor describeRange(VkDeviceAddress address, VkDeviceSize size) {
  return {address, uint32_t(std::min<VkDeviceSize>(size, UINT32_MAX))};
}

DynamicBufferDescriptor describeBuffer(const VkDescriptorBufferInfo& info, uint32_t null) {
  if (!info.buffer) return {{.address = null}};
  const MemoryRange range = info.buffer->range(info.offset, info.range);
  return {describeRange(range.address, range.size), info.buffer->address + info.buffer->size};
}

abi::BufferDescriptor displace(const DynamicBufferDescriptor& descriptor, uint32_t offset) {
  const VkDeviceAddress address = descriptor.buffer.address + offset;
  if (descriptor.buffer.size == 0 || address >= descriptor.bufferEnd) return {descriptor.buffer.address};
  return describeRange(address,
                       std::min<VkDeviceSize>(descriptor.buffer.size, descriptor.bufferEnd - address));
}

void writeDescriptor(const SetBinding& binding, const std::byte* from, std::byte* to) {
  const uint32_t null = binding.isChecked ? abi::kNullOnPurpose : 0;
  if (binding.hasSampler() && binding.immutableSamplers.empty())
    storeOrNull<abi::SamplerDescriptor>(to + binding.samplerOffset(),
                                        load<VkDescriptorImageInfo>(from).sampler);
  switch (binding.type) {
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
      return storeOrNull<abi::ImageDescriptor>(to, load<VkDescriptorImageInfo>(from).imageView,
                                               {.layerPitch = null});
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return storeOrNull<abi::ImageDescriptor>(to, load<VkBufferView>(from), {.layerPitch = null});
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
      return store(to, describeBuffer(load<VkDescriptorBufferInfo>(from), null).buffer);
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return store(to, describeBuffer(load<VkDescriptorBufferInfo>(from), null));
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
      return store(to, abi::StructureDescriptor{
                           std::max<uint64_t>(addressOf(load<VkAccelerationStructureKHR>(from)), null)});
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return store(to, *from);
    default:
      return;
  }
}

DescriptorTable::Subject subjectOf(VkDescriptorType type, const std::byte* from) {
  auto watch = [](const auto* object) { return object ? object->lifetime.watch() : nullptr; };
  switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:  // judged when a ray uses it
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return {};
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return {watch(load<VkBufferView>(from)), true};
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return {watch(load<VkDescriptorBufferInfo>(from).buffer)};
    default:
      return {watch(load<VkDescriptorImageInfo>(from).imageView), true};
  }
}

// The array that a write takes its descriptors from, and the array's stride.
std::pair<const void*, size_t> sourceOf(const VkWriteDescriptorSet& write) {
  switch (write.descriptorType) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return {write.pTexelBufferView, sizeof(VkBufferView)};
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return {write.pBufferInfo, sizeof(VkDescriptorBufferInfo)};
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
      return {findExtension<VkWriteDescriptorSetAccelerationStructureKHR>(
                  write, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR)
                  ->pAccelerationStructures,
              sizeof(VkAccelerationStructureKHR)};
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return {findExtension<VkWriteDescriptorSetInlineUniformBlock>(
                  write, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK)
                  ->pData,
              1};
    default:
      return {write.pImageInfo, sizeof(VkDescriptorImageInfo)};
  }
}

}  // namespace

DescriptorSet::DescriptorSet(std::shared_ptr<const SetLayout> layout)
    : layout_(std::move(layout)), table_(std::make_shared<DescriptorTable>(layout_->size)) {
  for (const auto& [number, binding] : layout_->bindings) {
    if (binding.isInline()) table_->addInlineBlock(binding.offset - binding.headerSize(), binding.count);
    for (size_t i = 0; i < binding.immutableSamplers.size(); ++i)
      table_->edit(binding.offset + i * binding.stride, binding.stride, [&](std::byte* bytes) {
        store(bytes + binding.samplerOffset(), binding.immutableSamplers[i]);
      });
  }
}

void DescriptorSet::write(const VkDescriptorUpdateTemplateEntry& entry, const void* source) {
  const std::byte* from = static_cast<const std::byte*>(source) + entry.offset;
  Cursor to(*layout_, entry.dstBinding, entry.dstArrayElement);
  for (uint32_t left = entry.descriptorCount; left && to.isValid();) {
    const SetBinding& binding = to.binding();
    const size_t count = std::min(left, to.remaining()), stride = binding.isInline() ? 1 : entry.stride;
    table_->edit(to.offset(), count * binding.stride, [&](std::byte* bytes) {
      for (size_t i = 0; i < count; ++i, from += stride) {
        writeDescriptor(binding, from, bytes + i * binding.stride);
        if (binding.isChecked)
          table_->setSubject(to.offset() + i * binding.stride, subjectOf(binding.type, from));
      }
    });
    to.advance(count);
    left -= count;
  }
}

void DescriptorSet::write(const VkWriteDescriptorSet& info) {
  const auto [source, stride] = sourceOf(info);
  write({info.dstBinding, info.dstArrayElement, info.descriptorCount, info.descriptorType, 0, stride},
        source);
}

void DescriptorSet::write(VkDescriptorUpdateTemplate handle, const void* source) {
  for (const VkDescriptorUpdateTemplateEntry& entry : handle->entries) write(entry, source);
}

void DescriptorSet::copy(const DescriptorSet& source, const VkCopyDescriptorSet& copy) {
  Cursor from(source.layout(), copy.srcBinding, copy.srcArrayElement);
  Cursor to(*layout_, copy.dstBinding, copy.dstArrayElement);
  for (uint32_t left = copy.descriptorCount; left && from.isValid() && to.isValid();) {
    const SetBinding& binding = to.binding();
    // Immutable samplers stay, so such descriptors are copied one by one. So are those that may have
    // subjects.
    const bool isWhole = binding.immutableSamplers.empty();
    const uint32_t count =
        isWhole && !binding.isChecked ? std::min({left, from.remaining(), to.remaining()}) : 1;
    const size_t size = isWhole ? count * binding.stride : binding.samplerOffset();
    const DescriptorTable::Subject subject = source.table()->subjectAt(from.offset());
    if (from.binding().type == binding.type)
      table_->edit(to.offset(), size, [&](std::byte* bytes) {
        std::memmove(bytes, source.table()->data() + from.offset(), size);
        table_->setSubject(to.offset(), subject);
      });
    from.advance(count);
    to.advance(count);
    left -= count;
  }
}

std::vector<DynamicBuffer> DescriptorSet::resolveDynamicBuffers(std::span<const uint32_t>& offsets) const {
  std::vector<DynamicBuffer> buffers;
  for (const auto& [number, binding] : layout_->bindings) {
    for (uint32_t i = 0; binding.isDynamic() && i < binding.count && !offsets.empty(); ++i) {
      const size_t offset = binding.offset + i * binding.stride;
      const auto descriptor = load<DynamicBufferDescriptor>(table_->data() + offset);
      buffers.push_back({displace(descriptor, offsets.front()), table_->subjectAt(offset)});
      offsets = offsets.subspan(1);
    }
  }
  return buffers;
}

VkResult vkCreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo*,
                                const VkAllocationCallbacks*, VkDescriptorPool* pool) {
  return create(pool, device->annotations());
}

void vkDestroyDescriptorPool(VkDevice, VkDescriptorPool pool, const VkAllocationCallbacks*) { delete pool; }

VkResult vkResetDescriptorPool(VkDevice, VkDescriptorPool pool, VkDescriptorPoolResetFlags) {
  pool->freeAll();
  return VK_SUCCESS;
}

VkResult vkAllocateDescriptorSets(VkDevice, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* sets) {
  info->descriptorPool->allocate({sets, info->descriptorSetCount}, [&](size_t i) {
    return std::make_unique<VkDescriptorSet_T>(info->pSetLayouts[i]->layout);
  });
  return VK_SUCCESS;
}

VkResult vkFreeDescriptorSets(VkDevice, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet* sets) {
  pool->free({sets, count});
  return VK_SUCCESS;
}

void vkUpdateDescriptorSets(VkDevice, uint32_t writeCount, const VkWriteDescriptorSet* writes,
                            uint32_t copyCount, const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& write : std::span(writes, writeCount)) write.dstSet->write(write);
  for (const VkCopyDescriptorSet& copy : std::span(copies, copyCount)) copy.dstSet->copy(*copy.srcSet, copy);
}

VkResult vkCreateDescriptorUpdateTemplate(VkDevice, const VkDescriptorUpdateTemplateCreateInfo* info,
                                          const VkAllocationCallbacks*, VkDescriptorUpdateTemplate* handle) {
  const VkDescriptorUpdateTemplateEntry* entries = info->pDescriptorUpdateEntries;
  return create(handle, std::vector(entries, entries + info->descriptorUpdateEntryCount),
                info->pipelineBindPoint);
}

void vkDestroyDescriptorUpdateTemplate(VkDevice, VkDescriptorUpdateTemplate handle,
                                       const VkAllocationCallbacks*) {
  delete handle;
}

void vkUpdateDescriptorSetWithTemplate(VkDevice, VkDescriptorSet set, VkDescriptorUpdateTemplate handle,
                                       const void* source) {
  set->write(handle, source);
}

}  // namespace rl::vulkan
