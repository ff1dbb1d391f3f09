// Multisampled images whose samples the test writes straight into their memory.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

class Samples : public Gpu {
 protected:
  static constexpr VkExtent3D kExtent{2, 1, 1};

  void SetUp() override {
    if (isDiscrete()) GTEST_SKIP() << "a GPU's samples never differ";
  }

  // Three layers, whose words count up from 0 in steps of 4.
  VkImage counting(VkFormat format) {
    VkImage handle = make(vkCreateImage, vkDestroyImage,
                          {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, 0, VK_IMAGE_TYPE_2D, format, kExtent,
                           1, 3, VK_SAMPLE_COUNT_4_BIT, VK_IMAGE_TILING_OPTIMAL,
                           VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, handle, &needs);
    VkDeviceMemory memory = allocate(needs.size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    CHECK_VK(vkBindImageMemory(device, handle, memory, 0));
    void* words;
    CHECK_VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &words));
    for (uint32_t i = 0; i < 24; ++i) static_cast<uint32_t*>(words)[i] = 4 * i;
    vkUnmapMemory(device, memory);
    makeGeneral(handle);
    return handle;
  }
};

TEST_F(Samples, AShaderFetchesEachAndNoneBeyond) {
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  VkImageView lastTwo = make(vkCreateImageView, vkDestroyImageView,
                             {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                              .image = counting(VK_FORMAT_R32_UINT),
                              .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                              .format = VK_FORMAT_R32_UINT,
                              .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 1, 2}});
  VkDescriptorSetLayout layout = setLayout({{0, kType}});
  VkDescriptorSet set = allocateSet(layout);
  const VkDescriptorImageInfo info{VK_NULL_HANDLE, lastTwo, VK_IMAGE_LAYOUT_GENERAL};
  update(set, {.descriptorCount = 1, .descriptorType = kType, .pImageInfo = &info});
  const Buffer results = buffer(48, 0xff);
  dispatch(compute("samples.comp", {layout}), {results.address}, set);
  EXPECT_THAT(results.read(), ElementsAre(2, 36, 44, 52, 60, 68, 76, 84, 92, 0, 0, 0));
}

TEST_F(Samples, AResolveAveragesThem) {
  VkImage source = counting(VK_FORMAT_R8G8B8A8_UNORM),
          target = image(VK_FORMAT_R8G8B8A8_UNORM, kExtent, 1, 2);
  const VkImageResolve2 region{.sType = VK_STRUCTURE_TYPE_IMAGE_RESOLVE_2,
                               .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 2},
                               .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 2},
                               .extent = kExtent};
  const VkResolveImageInfo2 info{VK_STRUCTURE_TYPE_RESOLVE_IMAGE_INFO_2,
                                 nullptr,
                                 source,
                                 VK_IMAGE_LAYOUT_GENERAL,
                                 target,
                                 VK_IMAGE_LAYOUT_GENERAL,
                                 1,
                                 &region};
  run([&](VkCommandBuffer commands) { vkCmdResolveImage2(commands, &info); });
  EXPECT_THAT(texelsOf(target, kExtent, 0, 2), ElementsAre(44, 48, 76, 80));
}

}  // namespace
}  // namespace rl::test
