// Descriptors that live in a command buffer, buffers that live in a set, and null descriptors.
#include "vulkan/structures.h"

namespace rl::test {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kInline = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
constexpr VkPipelineBindPoint kCompute = VK_PIPELINE_BIND_POINT_COMPUTE;

class PushDescriptors : public Gpu {
 protected:
  void push(VkCommandBuffer commands, uint32_t binding, const Buffer& buffer) {
    const VkDescriptorBufferInfo range = buffer.range();
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = kStorage,
                                     .pBufferInfo = &range};
    EXT(vkCmdPushDescriptorSetKHR)(commands, kCompute, addOne.layout, 0, 1, &write);
  }

  const Program addOne = compute(
      "copy_words.comp",
      {setLayout({{0, kStorage}, {1, kStorage}}, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR)});
  const Buffer low = upload(sequence(8, 10)), high = upload(sequence(8, 50));
  const Buffer first = zeros(8), second = zeros(8);
};

TEST_F(PushDescriptors, APushKeepsOtherBindingsAndSparesEarlierDispatches) {
  run([&](VkCommandBuffer commands) {
    bind(commands, addOne, {});
    push(commands, 0, low);
    push(commands, 1, first);
    vkCmdDispatch(commands, 1, 1, 1);
    push(commands, 1, second);
    push(commands, 0, high);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(first.read(), sequence(8, 11));
  EXPECT_EQ(second.read(), sequence(8, 51));
}

TEST_F(PushDescriptors, ATemplateIsReadWhenItIsPushed) {
  const VkDescriptorUpdateTemplateEntry entry{0, 0, 2, kStorage, 0, sizeof(VkDescriptorBufferInfo)};
  VkDescriptorUpdateTemplate recipe = make(
      vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
      {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
       VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR, VK_NULL_HANDLE, kCompute, addOne.layout, 0});
  VkDescriptorBufferInfo ranges[] = {high.range(), first.range()};
  run([&](VkCommandBuffer commands) {
    bind(commands, addOne, {});
    EXT(vkCmdPushDescriptorSetWithTemplateKHR)(commands, recipe, addOne.layout, 0, ranges);
    ranges[0] = low.range();
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(first.read(), sequence(8, 51));
}

class InlineBlocks : public Gpu {
 protected:
  void write(VkDescriptorSet to, uint32_t binding, uint32_t offset, const Words& words) {
    const uint32_t size = words.size() * sizeof(uint32_t);
    const VkWriteDescriptorSetInlineUniformBlock data{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr, size, words.data()};
    update(to, {.pNext = &data,
                .dstBinding = binding,
                .dstArrayElement = offset,
                .descriptorCount = size,
                .descriptorType = kInline});
  }

  // The three words of binding 0, and then the last four of binding 1.
  Words read() {
    const Buffer results = zeros(7);
    dispatch(reader, {results.address, kLargest / 16 - 1}, set);
    return results.read();
  }

  static constexpr uint32_t kLargest = 65536;
  VkDescriptorSetLayout layout = setLayout({{0, kInline, 12}, {1, kInline, kLargest}});
  VkDescriptorSet set = allocateSet(layout);
  const Program reader = compute("inline_blocks.comp", {layout});
};

TEST_F(InlineBlocks, AreWrittenInPartUpToTheLargestSize) {
  write(set, 0, 0, {1, 2, 3});
  write(set, 1, 0, sequence(kLargest / 4));
  EXPECT_THAT(read(), ElementsAre(1, 2, 3, 16380, 16381, 16382, 16383));
  write(set, 0, 4, {9});
  EXPECT_THAT(read(), ElementsAre(1, 9, 3, 16380, 16381, 16382, 16383));
}

TEST_F(InlineBlocks, ACopyTakesBytesAndNotTheirPlace) {
  VkDescriptorSet source = allocateSet(layout);
  write(source, 0, 0, {4, 5, 6});
  const VkCopyDescriptorSet copies[] = {
      {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 0, 0, set, 0, 0, 12},
      {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 0, 4, set, 1, kLargest - 8, 8}};
  vkUpdateDescriptorSets(device, 0, nullptr, 2, copies);
  write(source, 0, 0, {7, 7, 7});
  EXPECT_THAT(read(), ElementsAre(4, 5, 6, 0, 0, 5, 6));
}

TEST_F(InlineBlocks, ATemplateIgnoresItsStride) {
  const VkDescriptorUpdateTemplateEntry entry{0, 4, 8, kInline, 12, 100};
  VkDescriptorUpdateTemplate recipe =
      make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
            VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, layout});
  vkUpdateDescriptorSetWithTemplate(device, set, recipe, sequence(256).data());
  EXPECT_THAT(read(), ElementsAre(0, 3, 4, 0, 0, 0, 0));
}

using NullDescriptors = Structures;

TEST_F(NullDescriptors, ReadAsZeroAndMissEveryRay) {
  VkDescriptorSetLayout layout = setLayout({{0, kStorage}, {1, kStorage}});
  VkDescriptorSet set = allocateSet(layout);
  const Buffer target = upload(sequence(8, 20));
  writeBuffers(set, 0, kStorage, {target.range(), target.range()});
  writeBuffers(set, 0, kStorage, {{VK_NULL_HANDLE, 0, VK_WHOLE_SIZE}});
  dispatch(compute("copy_words.comp", {layout}), {}, set);
  EXPECT_THAT(target.read(), Each(1));
  EXPECT_EQ(probe({}), Hits{});
}

}  // namespace
}  // namespace rl::test
