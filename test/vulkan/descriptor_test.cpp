#include "vulkan/gpu.h"

namespace rl::test {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr VkDescriptorType kDynamicStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
constexpr VkDescriptorType kDynamicUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
constexpr VkDescriptorType kCombined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

class Descriptors : public Gpu {
 protected:
  // A range of four words, the first of which is 4 * index.
  VkDescriptorBufferInfo block(uint32_t index) const { return numbers.range(16 * index, 16); }

  // The first word of each buffer that `indices` names in binding 1.
  Words gather(VkDescriptorSetLayout layout, VkDescriptorSet set, Words indices) {
    const size_t count = indices.size();
    indices.resize(12, indices[0]);
    const Buffer results = upload(indices);
    dispatch(compute("buffer_array.comp", {layout}), {results.address}, set);
    Words words = results.read();
    for (size_t lane = 1; lane < words.size(); lane += 3) words[lane] -= 1000;
    words.resize(count);
    return words;
  }

  VkSampler sampler(VkSamplerAddressMode mode) {
    return make(vkCreateSampler, vkDestroySampler,
                {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .addressModeU = mode});
  }

  const Buffer numbers = upload(sequence(256));
};

TEST_F(Descriptors, EachLaneGetsItsOwnElementOfAnArray) {
  VkDescriptorSetLayout layout = setLayout({{1, kStorage, 5}});
  VkDescriptorSet set = allocateSet(layout);
  writeBuffers(set, 1, kStorage, {block(1), block(2), block(3), block(4), block(5)});
  EXPECT_THAT(gather(layout, set, {4, 0, 3, 3, 1, 2, 0, 4, 2, 1, 3, 0}),
              ElementsAre(20, 4, 16, 16, 8, 12, 4, 20, 12, 8, 16, 4));
}

TEST_F(Descriptors, WritesAndCopiesRunOnIntoTheNextBinding) {
  VkDescriptorSet source = allocateSet(setLayout({{3, kStorage, 2}, {4, kStorage, 0}, {5, kStorage, 3}}));
  writeBuffers(source, 3, kStorage, {block(1), block(2), block(3), block(4)}, 1);
  VkDescriptorSetLayout layout = setLayout({{1, kStorage, 3}, {0, kStorage, 2}});
  VkDescriptorSet set = allocateSet(layout);
  const VkCopyDescriptorSet copy{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 3, 1, set, 0, 1, 4};
  vkUpdateDescriptorSets(device, 0, nullptr, 1, &copy);
  EXPECT_THAT(gather(layout, set, {0, 1, 2}), ElementsAre(8, 12, 16));
}

TEST_F(Descriptors, ATemplateFollowsItsOffsetsAndStrides) {
  VkDescriptorSetLayout layout = setLayout({{1, kStorage, 3}});
  const VkDescriptorBufferInfo data[] = {block(1), block(2), block(3), block(4)};
  const VkDescriptorUpdateTemplateEntry entries[] = {{1, 1, 2, kStorage, sizeof data[0], 2 * sizeof data[0]},
                                                     {1, 0, 1, kStorage, 2 * sizeof data[0], 0}};
  VkDescriptorUpdateTemplate recipe =
      make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 2, entries,
            VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, layout});
  VkDescriptorSet set = allocateSet(layout);
  vkUpdateDescriptorSetWithTemplate(device, set, recipe, data);
  EXPECT_THAT(gather(layout, set, {0, 1, 2}), ElementsAre(12, 8, 16));
}

TEST_F(Descriptors, WhatLiesPastAVariableCountIsNull) {
  VkDescriptorSetLayout layout = setLayout(
      {{1, kStorage, 500'000,
        VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}});
  VkDescriptorSet set = allocateSet(layout, 3);
  writeBuffers(set, 1, kStorage, {block(7)}, 2);
  EXPECT_THAT(gather(layout, set, {2, 0, 3, 499'999, 500'000, ~0u}), ElementsAre(28, 0, 0, 0, 0, 0));
}

TEST_F(Descriptors, ASetThatIsMissingOrTooSmallIsNull) {
  tolerate("VUID-vkCmdDispatch-None-02697");
  tolerate("UNASSIGNED-CoreValidation-DrawState-DescriptorSetNotBound");
  VkDescriptorSetLayout large = setLayout({{1, kStorage, 100'000}}), small = setLayout({{1, kStorage}});
  EXPECT_THAT(gather(large, VK_NULL_HANDLE, {0, 99'999}), ElementsAre(0, 0));

  VkDescriptorSet set = allocateSet(small);
  const Program program = compute("buffer_array.comp", {large});
  const Buffer results = upload(Words(12, 99'999));
  dispatch({program.pipeline, pipelineLayout({small})}, {results.address}, set);
  EXPECT_THAT(results.read(), Each(testing::AnyOf(0, 1000)));
}

TEST_F(Descriptors, ASetIsReadWhenItsCommandRuns) {
  VkDescriptorSetLayout layout = setLayout({{0, kUniform, 1, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT}});
  VkDescriptorSet set = allocateSet(layout);
  const Program program = compute("uniform.comp", {layout});
  const Buffer results = zeros(1);
  VkCommandBuffer reader = record([&](VkCommandBuffer commands) {
    bind(commands, program, {results.address}, set);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  for (uint32_t index : {3, 5}) {
    writeBuffers(set, 0, kUniform, {block(index)});
    CHECK_VK(wait(submit(reader)));
    EXPECT_THAT(results.read(), ElementsAre(4 * index));
  }
}

TEST_F(Descriptors, AUniformBufferShowsWhatTheLastDispatchWrote) {
  VkDescriptorSetLayout layout = setLayout({{0, kUniform}});
  VkDescriptorSet set = allocateSet(layout);
  writeBuffers(set, 0, kUniform, {block(0)});
  const Program writer = compute("arguments.comp"), reader = compute("uniform.comp", {layout});
  const Buffer results = zeros(2);
  run([&](VkCommandBuffer commands) {
    for (uint32_t round = 0; round < 2; ++round) {
      bind(commands, writer, {numbers.address, 0, 40 + round});
      vkCmdDispatch(commands, 1, 1, 1);
      barrier(commands);
      bind(commands, reader, {results.address, round}, set);
      vkCmdDispatch(commands, 1, 1, 1);
      barrier(commands);
    }
  });
  EXPECT_THAT(results.read(), ElementsAre(40, 41));
}

TEST_F(Descriptors, APartiallyBoundBufferIsNotReadAheadOfTheShader) {
  constexpr VkDeviceSize kSize = 64 << 20;  // so large that freeing it unmaps it
  VkDescriptorSetLayout layout = setLayout({{0, kUniform, 1, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}});
  VkDescriptorSet set = allocateSet(layout);
  const Program program = compute("optional_uniform.comp", {layout});
  const Buffer results = zeros(1);
  VkBuffer stale =
      make(vkCreateBuffer, vkDestroyBuffer,
           {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, kSize, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT});
  VkDeviceMemory memory = allocate(kSize, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  CHECK_VK(vkBindBufferMemory(device, stale, memory, 0));
  writeBuffers(set, 0, kUniform, {{stale, 0, 16}});
  destroy(stale);
  destroy(memory);
  dispatch(program, {results.address}, set);
  EXPECT_THAT(results.read(), ElementsAre(7));
}

TEST_F(Descriptors, DynamicOffsetsGoInBindingOrderAndHoldForLaterCommands) {
  const std::vector layouts{setLayout({{7, kDynamicUniform}, {4, kUniform}, {2, kDynamicStorage, 2}}),
                            setLayout({{0, kDynamicStorage}})};
  const VkDescriptorSet sets[] = {allocateSet(layouts[0]), allocateSet(layouts[1])};
  writeBuffers(sets[0], 2, kDynamicStorage, {block(1), numbers.range(32, 48)});
  writeBuffers(sets[0], 4, kUniform, {block(3)});
  writeBuffers(sets[0], 7, kDynamicUniform, {block(4)});
  writeBuffers(sets[1], 0, kDynamicStorage, {block(5)});
  const Program program = compute("dynamic.comp", layouts);
  const Buffer results = zeros(12);
  run([&](VkCommandBuffer commands) {
    const uint32_t offsets[] = {400, 800, 0, 160}, later = 320;
    bind(commands, program, {results.address, 0});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program.layout, 0, 2, sets, 4, offsets);
    vkCmdDispatch(commands, 1, 1, 1);
    bind(commands, program, {results.address, 6});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program.layout, 1, 1, &sets[1], 1,
                            &later);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_THAT(results.read(), ElementsAre(104, 208, 12, 16, 60, 12, 104, 208, 12, 16, 100, 12));
}

TEST_F(Descriptors, NoAccessLeavesItsRangeAndASetOutlivesItsLayout) {
  const std::vector<Binding> bindings{{0, kStorage}, {1, kStorage}};
  VkDescriptorSetLayout layout = setLayout(bindings);
  VkDescriptorSet set = allocateSet(layout);
  const Buffer target = upload(Words(8, 99));
  writeBuffers(set, 0, kStorage, {block(1), target.range(0, 24)});
  destroy(layout);
  dispatch(compute("copy_words.comp", {setLayout(bindings)}), {}, set);
  EXPECT_THAT(target.read(), ElementsAre(5, 6, 7, 8, 1, 1, 99, 99));
}

TEST_F(Descriptors, ImmutableSamplersSurviveWritesAndCopies) {
  const VkSampler samplers[] = {sampler(VK_SAMPLER_ADDRESS_MODE_REPEAT),
                                sampler(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)};
  VkSampler border = sampler(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER);
  VkImage texture = image(VK_FORMAT_R8G8B8A8_UNORM, {2, 1, 1});
  fill(texture, upload({0x1e0a, 0x2814}), {2, 1, 1});  // red is 10 and 20, green 30 and 40
  const VkDescriptorImageInfo red{border, view(texture, VK_FORMAT_R8G8B8A8_UNORM), VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorImageInfo green{
      samplers[1], view(texture, VK_FORMAT_R8G8B8A8_UNORM, 0, 0, {.r = VK_COMPONENT_SWIZZLE_G}),
      VK_IMAGE_LAYOUT_GENERAL};

  VkDescriptorSetLayout layout = setLayout({{0, kCombined, 2, 0, samplers},
                                            {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                            {2, VK_DESCRIPTOR_TYPE_SAMPLER}});
  VkDescriptorSet set = allocateSet(layout), source = allocateSet(setLayout({{0, kCombined}}));
  auto write = [&](VkDescriptorSet to, uint32_t binding, VkDescriptorType type,
                   const VkDescriptorImageInfo& info) {
    update(to, {.dstBinding = binding, .descriptorCount = 1, .descriptorType = type, .pImageInfo = &info});
  };
  write(set, 0, kCombined, red);
  write(source, 0, kCombined, red);
  write(set, 1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, green);
  write(set, 2, VK_DESCRIPTOR_TYPE_SAMPLER, green);
  const VkCopyDescriptorSet copy{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 0, 0, set, 0, 1, 1};
  vkUpdateDescriptorSets(device, 0, nullptr, 1, &copy);
  const Buffer results = zeros(3);
  dispatch(compute("sample.comp", {layout}), {results.address}, set);
  EXPECT_THAT(results.read(), ElementsAre(10, 20, 40));
}

TEST_F(Descriptors, ViewsSelectPartsOfBuffersAndImages) {
  auto texels = [&](const Buffer& of, VkDeviceSize offset, VkDeviceSize range) {
    return make(vkCreateBufferView, vkDestroyBufferView,
                {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, of.handle, VK_FORMAT_R32_UINT, offset,
                 range});
  };
  const Buffer sizes = zeros(5);
  VkBufferView source = texels(numbers, 32, 40), sum = texels(sizes, 16, VK_WHOLE_SIZE);
  VkImage target = image(VK_FORMAT_R32_UINT, {4, 4, 1}, 2, 2);
  const VkDescriptorImageInfo part{VK_NULL_HANDLE, view(target, VK_FORMAT_R32_UINT, 1, 1),
                                   VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                    VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                                    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
  VkDescriptorSetLayout layout = setLayout({{0, types[0]}, {1, types[1]}, {2, types[2]}});
  VkDescriptorSet set = allocateSet(layout);
  update(set,
         {.dstBinding = 0, .descriptorCount = 1, .descriptorType = types[0], .pTexelBufferView = &source});
  update(set, {.dstBinding = 1, .descriptorCount = 1, .descriptorType = types[1], .pTexelBufferView = &sum});
  update(set, {.dstBinding = 2, .descriptorCount = 1, .descriptorType = types[2], .pImageInfo = &part});
  dispatch(compute("texels.comp", {layout}), {}, set);
  EXPECT_THAT(texelsOf(target, {2, 2, 1}, 1, 2), ElementsAre(0, 0, 0, 0, 8, 9, 10, 11));
  EXPECT_THAT(sizes.read(), ElementsAre(0, 0, 0, 0, 40));
}

TEST_F(Descriptors, ALayoutPastTheLimitIsNotSupported) {
  VkDescriptorSetLayoutBinding binding{0, kStorage, 1 << 20, VK_SHADER_STAGE_ALL};
  const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                             1, &binding};
  VkDescriptorSetLayoutSupport support{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_SUPPORT};
  vkGetDescriptorSetLayoutSupport(device, &info, &support);
  EXPECT_TRUE(support.supported);
  binding.descriptorCount = ~0u;
  vkGetDescriptorSetLayoutSupport(device, &info, &support);
  EXPECT_FALSE(support.supported);
}

}  // namespace
}  // namespace rl::test
