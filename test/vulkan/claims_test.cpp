// Features and limits that the device reports and that no other test of the driver reaches.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

using Claims = Gpu;

TEST_F(Claims, TheLargestWorkgroupSharesAllItsMemoryWithWideAtomics) {
  const Buffer total = zeros(2);
  dispatch(compute("largest_workgroup.comp"), {total.address});
  EXPECT_THAT(total.read(), Each(8191 * 8192 / 2));
}

TEST_F(Claims, EachAxisTakesTheMostWorkgroups) {
  constexpr uint32_t kMost = 65535;
  const Program program = compute("count.comp");
  const Buffer counts = zeros(kMost);
  run([&](VkCommandBuffer commands) {
    bind(commands, program, {counts.address, 1, 1});
    vkCmdDispatch(commands, kMost, 1, 1);
    vkCmdDispatch(commands, 1, kMost, 1);
    vkCmdDispatch(commands, 1, 1, kMost);
  });
  EXPECT_THAT(counts.read(), Each(3));
}

TEST_F(Claims, AVolumeMayBeAsLongAsAnyImageAlongEachAxis) {
  constexpr uint32_t kSide = 16384;
  const Words texels = sequence(2 * kSide);
  for (VkExtent3D extent : {VkExtent3D{kSide, 1, 2}, {1, kSide, 2}, {2, 1, kSide}}) {
    VkImage volume = image(VK_FORMAT_R32_UINT, extent);
    fill(volume, upload(texels), extent);
    EXPECT_EQ(texelsOf(volume, extent), texels);
  }
}

TEST_F(Claims, EachOfFourSamplesHoldsTheClearColour) {
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  VkImage handle = boundImage({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = VK_FORMAT_R32_UINT,
                               .extent = {3, 2, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_4_BIT,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  const VkClearColorValue colour{.uint32 = {77}};
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  run([&](VkCommandBuffer commands) {
    vkCmdClearColorImage(commands, handle, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &all);
  });
  VkDescriptorSetLayout layout = setLayout({{0, kType}});
  VkDescriptorSet set = allocateSet(layout);
  const VkDescriptorImageInfo info{VK_NULL_HANDLE, view(handle, VK_FORMAT_R32_UINT), VK_IMAGE_LAYOUT_GENERAL};
  update(set, {.descriptorCount = 1, .descriptorType = kType, .pImageInfo = &info});
  const Buffer results = buffer(28, 0xff);
  dispatch(compute("multisample.comp", {layout}), {results.address}, set);
  EXPECT_THAT(results.read(), ElementsAre(4, 3, 77, 77, 77, 77, 0));
}

TEST_F(Claims, NarrowTypesReachTheLastPushConstantAndTheLastSet) {
  const std::vector sets(16, setLayout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}}));
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 248, 8};
  VkPipelineLayout layout =
      make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
           {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 16, sets.data(), 1, &range});
  VkPipeline pipeline = computePipeline(stage("narrow.comp"), layout);
  VkDescriptorSet set = allocateSet(sets[15]);
  const Buffer results = buffer(24);
  writeBuffers(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {results.range()});
  const struct {
    uint16_t unused = 0;
    uint8_t lane = 5;
    int8_t small = -3;
    int16_t medium = -300;
    uint16_t two = 0x4000;
  } tail;
  run([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 15, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, range.stageFlags, range.offset, range.size, &tail);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  const auto fifteens = std::bit_cast<int16_t>(std::array<int8_t, 2>{-15, -15});
  EXPECT_THAT(results.read<int16_t>(), ElementsAre(fifteens, fifteens, fifteens, fifteens, -300, -298, -296,
                                                   -294, -292, -290, -288, -286));
}

TEST_F(Claims, LanesGatherFromAndWriteToImagesOfTheirOwn) {
  constexpr VkDescriptorType kTypes[] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                         VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
  VkDescriptorSetLayout layout = setLayout({{0, kTypes[0], 2}, {1, kTypes[1], 2}});
  VkDescriptorSet set = allocateSet(layout);
  VkSampler sampler = make(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
  std::array<VkImage, 4> images;
  for (uint32_t i = 0; i < images.size(); ++i) {
    images[i] = image(VK_FORMAT_R32_UINT, {4, 1, 1});
    if (i < 2) fill(images[i], upload(sequence(4, 10 * i + 10)), {4, 1, 1});
    const VkDescriptorImageInfo info{sampler, view(images[i], VK_FORMAT_R32_UINT), VK_IMAGE_LAYOUT_GENERAL};
    update(set, {.dstBinding = i / 2,
                 .dstArrayElement = i % 2,
                 .descriptorCount = 1,
                 .descriptorType = kTypes[i / 2],
                 .pImageInfo = &info});
  }
  dispatch(compute("image_arrays.comp", {layout}), {}, set);
  EXPECT_THAT(texelsOf(images[2], {2, 1, 1}), ElementsAre(2021, 2122));
  EXPECT_THAT(texelsOf(images[3], {2, 1, 1}), ElementsAre(1011, 1112));
}

TEST_F(Claims, CubeArraysMirrorClampingAndStorageImagesOfAnyFormat) {
  constexpr VkDescriptorType kTypes[] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                         VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
  VkImage faces = image(VK_FORMAT_R32_UINT, {1, 1, 1}, 1, 12), row = image(VK_FORMAT_R32_UINT, {4, 1, 1});
  VkImage bytes = image(VK_FORMAT_R8G8B8A8_UINT, {2, 1, 1}), halves = image(VK_FORMAT_R16G16_UINT, {2, 1, 1});
  fill(faces, upload(sequence(12, 50)), {1, 1, 1}, 12);
  fill(row, upload(sequence(4)), {4, 1, 1});
  fill(bytes, upload({0x04030201, 0x08070605}), {2, 1, 1});
  const VkImageView views[] = {make(vkCreateImageView, vkDestroyImageView,
                                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = faces,
                                     .viewType = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
                                     .format = VK_FORMAT_R32_UINT,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 12}}),
                               view(row, VK_FORMAT_R32_UINT), view(bytes, VK_FORMAT_R8G8B8A8_UINT),
                               view(halves, VK_FORMAT_R16G16_UINT)};
  VkSampler sampler = make(vkCreateSampler, vkDestroySampler,
                           {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                            .addressModeU = VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE});
  VkDescriptorSetLayout layout = setLayout({{0, kTypes[0]}, {1, kTypes[0]}, {2, kTypes[1]}, {3, kTypes[1]}});
  VkDescriptorSet set = allocateSet(layout);
  for (uint32_t i = 0; i < std::size(views); ++i) {
    const VkDescriptorImageInfo info{sampler, views[i], VK_IMAGE_LAYOUT_GENERAL};
    update(set,
           {.dstBinding = i, .descriptorCount = 1, .descriptorType = kTypes[i / 2], .pImageInfo = &info});
  }
  const Buffer results = zeros(24);
  dispatch(compute("image_features.comp", {layout}), {results.address}, set);
  Words expected = sequence(12, 50);
  expected.insert(expected.end(), {3, 3, 3, 2, 1, 0, 0, 1, 2, 3, 3, 3});
  EXPECT_EQ(results.read(), expected);
  EXPECT_THAT(texelsOf(halves, {2, 1, 1}), ElementsAre(0x00030004, 0x00070008));
}

TEST_F(Claims, ArraysOfEveryTypeAreIndexedByLaneAndUpdatedAfterBinding) {
  constexpr uint32_t kTypes = 6;
  auto typeOf = [](uint32_t binding) { return VkDescriptorType(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE + binding); };
  std::vector<Binding> bindings(kTypes);
  for (uint32_t i = 0; i < kTypes; ++i)
    bindings[i] = {i, typeOf(i), 3,
                   VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT};
  VkDescriptorSetLayout layout = setLayout(bindings);
  VkDescriptorSet set = allocateSet(layout);
  const Program program = compute("every_array.comp", {layout});
  const Buffer results = zeros(2 * kTypes);
  VkCommandBuffer reader = record([&](VkCommandBuffer commands) {
    bind(commands, program, {results.address}, set);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  for (uint32_t i = 0; i < 2 * kTypes; ++i) {
    const Buffer words = upload(sequence(4, 100 + i));
    VkImage texel = image(VK_FORMAT_R32_UINT, {1, 1, 1});
    fill(texel, words, {1, 1, 1});
    const VkDescriptorImageInfo asImage{VK_NULL_HANDLE, view(texel, VK_FORMAT_R32_UINT),
                                        VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo asBuffer = words.range();
    VkBufferView asTexels = make(
        vkCreateBufferView, vkDestroyBufferView,
        {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, words.handle, VK_FORMAT_R32_UINT, 0, 16});
    update(set, {.dstBinding = i / 2,
                 .dstArrayElement = i % 2,
                 .descriptorCount = 1,
                 .descriptorType = typeOf(i / 2),
                 .pImageInfo = &asImage,
                 .pBufferInfo = &asBuffer,
                 .pTexelBufferView = &asTexels});
  }
  CHECK_VK(wait(submit(reader)));
  EXPECT_EQ(results.read(), sequence(2 * kTypes, 100));
}

}  // namespace
}  // namespace rl::test
