#include "vulkan/pipeline_layout.h"

#include <bit>
#include <cstring>

#include "vulkan/device.h"
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

constexpr uint32_t wordsIn(size_t bytes) { return bytes / sizeof(uint32_t); }

}  // namespace

PipelineLayout::PipelineLayout(std::span<const VkDescriptorSetLayout> sets, Robustness robustness)
    : signature_{.words = wordsIn(sizeof(RootWords)),
                 .constantWords = wordsIn(sizeof(PushConstants)),
                 .hasRobustBuffers = robustness.buffers,
                 .hasRobustImages = robustness.images} {
  constexpr uint32_t kDynamicStride = sizeof(abi::BufferDescriptor);
  uint32_t dynamicBuffers = 0;
  for (uint32_t set = 0; set < sets.size(); ++set) {
    if (!sets[set]) continue;
    sets_[set] = sets[set]->layout;
    shapes_[set].size = sets[set]->layout->size;
    const uint32_t tableWord = wordsIn(offsetof(RootWords, setTables) + set * sizeof(VkDeviceAddress));
    for (const auto& [number, binding] : sets[set]->layout->bindings) {
      if (binding.isDynamic()) {
        signature_.bindings.push_back({set, number, binding.count, wordsIn(offsetof(RootWords, dynamicTable)),
                                       dynamicBuffers * kDynamicStride, kDynamicStride});
        dynamicBuffers += binding.count;
        shapes_[set].dynamicBuffers += binding.count;
      } else if (binding.isInline()) {
        signature_.bindings.push_back(
            {set, number, 1, tableWord, binding.offset - binding.headerSize(), binding.headerSize()});
      } else {
        signature_.bindings.push_back(
            {set, number, binding.count, tableWord, binding.offset, binding.stride, binding.samplerOffset()});
      }
      signature_.bindings.back().isPushable = binding.isPushable();
    }
  }
  nullTable_ = std::make_shared<DescriptorTable>(std::ranges::max(shapes_, {}, &SetShape::size).size);
}

RootArguments PipelineLayout::argumentsFor(const BindPoint& point) const {
  RootArguments arguments{.pushConstants = point.pushConstants, .dynamicTable = dynamicTable(point.sets)};
  for (uint32_t set = 0; set < kMaxBoundSets; ++set) {
    const std::shared_ptr<DescriptorTable>& table = point.sets[set].table;
    if (const uint32_t size = shapes_[set].size)
      arguments.setTables[set] = table && table->size() >= size ? table : nullTable_;
  }
  return arguments;
}

std::shared_ptr<DescriptorTable> PipelineLayout::dynamicTable(const BoundSets& bound) const {
  constexpr size_t kStride = sizeof(abi::BufferDescriptor);
  std::vector<DynamicBuffer> table;
  for (uint32_t set = 0; set < kMaxBoundSets; ++set) {
    const size_t end = table.size() + shapes_[set].dynamicBuffers;
    table.insert(table.end(), bound[set].dynamicBuffers.begin(), bound[set].dynamicBuffers.end());
    table.resize(end);
  }
  if (table.empty()) return nullptr;
  auto result = std::make_shared<DescriptorTable>(table.size() * kStride);
  result->edit(0, result->size(), [&](std::byte* bytes) {
    for (size_t i = 0; i < table.size(); ++i) {
      std::memcpy(bytes + i * kStride, &table[i].descriptor, kStride);
      result->setSubject(i * kStride, table[i].subject);
    }
  });
  return result;
}

Result<RootWordArray> RootArguments::publish(Device& device) const {
  RootWords words{pushConstants};
  for (uint32_t set = 0; set < kMaxBoundSets; ++set)
    if (setTables[set]) words.setTables[set] = RL_TRY(setTables[set]->publish(device));
  if (dynamicTable) words.dynamicTable = RL_TRY(dynamicTable->publish(device));
  return std::bit_cast<RootWordArray>(words);
}

VkResult vkCreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks*, VkPipelineLayout* layout) {
  if (info->setLayoutCount > kMaxBoundSets)
    return report(unsupported("a pipeline layout has more than ", kMaxBoundSets, " descriptor sets"));
  for (const VkPushConstantRange& range : std::span(info->pPushConstantRanges, info->pushConstantRangeCount))
    if (uint64_t{range.offset} + range.size > kMaxPushConstantsSize)
      return report(
          unsupported("a pipeline layout has more than ", kMaxPushConstantsSize, " bytes of push constants"));
  return create(layout, std::make_shared<PipelineLayout>(std::span(info->pSetLayouts, info->setLayoutCount),
                                                         device->robustness()));
}

void vkDestroyPipelineLayout(VkDevice, VkPipelineLayout layout, const VkAllocationCallbacks*) {
  delete layout;
}

}  // namespace rl::vulkan
