// Formats, planes and blits. The arithmetic of images has its own tests, beside the shader library's.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT, kDepth = VK_IMAGE_ASPECT_DEPTH_BIT,
                             kStencil = VK_IMAGE_ASPECT_STENCIL_BIT;
constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;

class Image : public Gpu {
 protected:
  // For formats that cannot be stored to.
  VkImage texture(VkFormat format, VkExtent3D extent, VkImageAspectFlags aspects = kColor) {
    return boundImage(
        {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, 0, VK_IMAGE_TYPE_2D, format, extent, 1, 1,
         VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_TILING_OPTIMAL,
         VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT},
        aspects);
  }

  VkFormatFeatureFlags2 featuresOf(VkFormat format) {
    VkFormatProperties3 full{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 properties{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &full};
    vkGetPhysicalDeviceFormatProperties2(physical, format, &properties);
    EXPECT_EQ(properties.formatProperties.optimalTilingFeatures, full.optimalTilingFeatures & INT32_MAX);
    return full.optimalTilingFeatures;
  }
};

TEST_F(Image, FormatsHaveTheFeaturesThatVulkanRequires) {
  constexpr VkFormatFeatureFlags2 kRead =
      VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_BLIT_SRC_BIT |
      VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT;
  constexpr VkFormatFeatureFlags2 kWrite =
      VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_2_BLIT_DST_BIT;
  constexpr VkFormatFeatureFlags2 kCompare = VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
  constexpr VkFormatFeatureFlags2 kAtomic =
      VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT | VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
  for (int format = VK_FORMAT_BC1_RGB_UNORM_BLOCK; format <= VK_FORMAT_BC7_SRGB_BLOCK; ++format)
    EXPECT_EQ(featuresOf(VkFormat(format)) & (kRead | kWrite), kRead) << format;
  for (VkFormat format : {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT,
                          VK_FORMAT_D24_UNORM_S8_UINT})
    EXPECT_EQ(featuresOf(format) & (kRead | kCompare), kRead | kCompare) << format;
  for (VkFormat format : {VK_FORMAT_R32_SINT, VK_FORMAT_R32_SFLOAT, VK_FORMAT_R64_UINT})
    EXPECT_EQ(featuresOf(format) & kAtomic, kAtomic) << format;
  EXPECT_EQ(featuresOf(VK_FORMAT_ASTC_4x4_UNORM_BLOCK), 0u);
}

TEST_F(Image, DepthAndStencilAreClearedCopiedAndSampledApart) {
  tolerate("VUID-vkCmdClearDepthStencilImage-commandBuffer-cmdpool");
  tolerate("VUID-vkCmdCopyBufferToImage-commandBuffer-07739");
  constexpr VkFormat kFormat = VK_FORMAT_D24_UNORM_S8_UINT;
  VkImage source = texture(kFormat, {4, 1, 1}, kDepth | kStencil),
          target = texture(kFormat, {4, 1, 1}, kDepth | kStencil);
  const Buffer stencils = upload(Words{0x04030201}), results = zeros(2), copied = zeros(5);
  run([&](VkCommandBuffer commands) {
    const VkClearDepthStencilValue value{0.25f, 9};
    const VkImageSubresourceRange both{kDepth | kStencil, 0, 1, 0, 1};
    vkCmdClearDepthStencilImage(commands, source, kGeneral, &value, 1, &both);
    barrier(commands);
    const VkBufferImageCopy in{0, 0, 0, {kStencil, 0, 0, 1}, {1, 0, 0}, {2, 1, 1}};
    vkCmdCopyBufferToImage(commands, stencils.handle, source, kGeneral, 1, &in);
    barrier(commands);
    const VkImageCopy across{{kDepth | kStencil, 0, 0, 1}, {}, {kDepth | kStencil, 0, 0, 1}, {}, {4, 1, 1}};
    vkCmdCopyImage(commands, source, kGeneral, target, kGeneral, 1, &across);
    barrier(commands);
    const VkBufferImageCopy out[] = {{0, 0, 0, {kDepth, 0, 0, 1}, {}, {4, 1, 1}},
                                     {16, 0, 0, {kStencil, 0, 0, 1}, {}, {4, 1, 1}}};
    vkCmdCopyImageToBuffer(commands, target, kGeneral, copied.handle, 2, out);
  });
  EXPECT_THAT(copied.read(), ElementsAre(0x400000, 0x400000, 0x400000, 0x400000, 0x09020109));

  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  VkDescriptorSetLayout layout = setLayout({{0, kType}, {1, kType}});
  VkDescriptorSet set = allocateSet(layout);
  for (uint32_t binding : {0, 1}) {
    const VkDescriptorImageInfo info{
        make(vkCreateSampler, vkDestroySampler,
             {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
              .compareEnable = binding == 0,
              .compareOp = VK_COMPARE_OP_GREATER}),
        make(vkCreateImageView, vkDestroyImageView,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
              .image = target,
              .viewType = VK_IMAGE_VIEW_TYPE_2D,
              .format = kFormat,
              .subresourceRange = {binding == 0 ? kDepth : kStencil, 0, 1, 0, 1}}),
        kGeneral};
    update(set, {.dstBinding = binding, .descriptorCount = 1, .descriptorType = kType, .pImageInfo = &info});
  }
  dispatch(compute("depth_stencil.comp", {layout}), {results.address}, set);
  EXPECT_THAT(results.read(), ElementsAre(10, 2));
}

TEST_F(Image, BlocksAreCopiedAsTexelsAndDecodedByBlits) {
  tolerate("VUID-vkCmdBlitImage2-commandBuffer-cmdpool");
  // Two blocks of one colour each: red and blue.
  VkImage blocks = image(VK_FORMAT_R32G32_UINT, {2, 1, 1}),
          compressed = texture(VK_FORMAT_BC1_RGB_UNORM_BLOCK, {8, 4, 1});
  VkImage decoded = image(VK_FORMAT_R8G8B8A8_UNORM, {2, 1, 1});
  fill(blocks, upload(Words{0xf800, 0, 0x001f, 0}), {2, 1, 1});
  run([&](VkCommandBuffer commands) {
    const VkImageCopy copy{{kColor, 0, 0, 1}, {}, {kColor, 0, 0, 1}, {}, {2, 1, 1}};
    vkCmdCopyImage(commands, blocks, kGeneral, compressed, kGeneral, 1, &copy);
    barrier(commands);
    const VkImageBlit2 mirrored{VK_STRUCTURE_TYPE_IMAGE_BLIT_2, nullptr,           {kColor, 0, 0, 1},
                                {{8, 0, 0}, {0, 4, 1}},         {kColor, 0, 0, 1}, {{}, {2, 1, 1}}};
    const VkBlitImageInfo2 info{VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2,
                                nullptr,
                                compressed,
                                kGeneral,
                                decoded,
                                kGeneral,
                                1,
                                &mirrored,
                                VK_FILTER_LINEAR};
    vkCmdBlitImage2(commands, &info);
  });
  EXPECT_THAT(texelsOf(decoded, {2, 1, 1}), ElementsAre(0xffff0000, 0xff0000ff));
}

}  // namespace
}  // namespace rl::test
