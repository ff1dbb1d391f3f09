#include "vulkan/gpu.h"

namespace rl::test {
namespace {

using Transfer = Gpu;
constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT;
constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;

TEST_F(Transfer, CopiesRegionsOfBuffers) {
  const Buffer source = upload(sequence(6, 1)), target = zeros(6);
  const VkBufferCopy copies[] = {{0, 16, 8}, {20, 4, 4}};
  run([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, source.handle, target.handle, 2, copies); });
  EXPECT_THAT(target.read(), ElementsAre(0, 6, 0, 0, 1, 2));
}

TEST_F(Transfer, TheExtensibleCopiesKeepOffsetsAndPitches) {
  const Buffer source = upload(sequence(12)), middle = zeros(4), target = zeros(4);
  VkImage first = image(VK_FORMAT_R32_UINT, {4, 4, 1}), second = image(VK_FORMAT_R32_UINT, {4, 4, 1});
  const VkImageSubresourceLayers whole{kColor, 0, 0, 1};
  const VkBufferImageCopy2 in{
      VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2, nullptr, 4, 5, 0, whole, {1, 2, 0}, {2, 2, 1}};
  const VkImageCopy2 across{
      VK_STRUCTURE_TYPE_IMAGE_COPY_2, nullptr, whole, {1, 2, 0}, whole, {2, 0, 0}, {2, 2, 1}};
  const VkBufferImageCopy2 out{
      VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2, nullptr, 0, 0, 0, whole, {2, 0, 0}, {2, 2, 1}};
  const VkBufferCopy2 rotate[] = {{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 4, 0, 12},
                                  {VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 0, 12, 4}};
  const VkCopyBufferToImageInfo2 toImage{
      VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2, nullptr, source.handle, first, kGeneral, 1, &in};
  const VkCopyImageInfo2 images{
      VK_STRUCTURE_TYPE_COPY_IMAGE_INFO_2, nullptr, first, kGeneral, second, kGeneral, 1, &across};
  const VkCopyImageToBufferInfo2 toBuffer{
      VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2, nullptr, second, kGeneral, middle.handle, 1, &out};
  const VkCopyBufferInfo2 buffers{
      VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, middle.handle, target.handle, 2, rotate};
  run([&](VkCommandBuffer commands) { vkCmdCopyBufferToImage2(commands, &toImage); });
  run([&](VkCommandBuffer commands) { vkCmdCopyImage2(commands, &images); });
  run([&](VkCommandBuffer commands) { vkCmdCopyImageToBuffer2(commands, &toBuffer); });
  run([&](VkCommandBuffer commands) { vkCmdCopyBuffer2(commands, &buffers); });
  EXPECT_THAT(target.read(), ElementsAre(2, 6, 7, 1));
}

TEST_F(Transfer, FillsWholeWordsOnly) {
  const Buffer target = buffer(14);
  run([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, target.handle, 8, VK_WHOLE_SIZE, 0x04030201);
    vkCmdFillBuffer(commands, target.handle, 0, 4, 0x09090909);
  });
  EXPECT_THAT(target.read<uint8_t>(), ElementsAre(9, 9, 9, 9, 0, 0, 0, 0, 1, 2, 3, 4, 0, 0));
}

TEST_F(Transfer, AnUpdateTakesItsDataWhenRecorded) {
  const Buffer target = zeros(3);
  Words data{7, 8};
  VkCommandBuffer update = record(
      [&](VkCommandBuffer commands) { vkCmdUpdateBuffer(commands, target.handle, 4, 8, data.data()); });
  data[0] = 1;
  CHECK_VK(wait(submit(update)));
  EXPECT_THAT(target.read(), ElementsAre(0, 7, 8));
}

TEST_F(Transfer, CopiesBetweenPitchedBuffersAndImages) {
  VkImage target = image(VK_FORMAT_R32_UINT, {6, 4, 1}, 2, 2);
  const Buffer source = upload(sequence(32));
  const VkBufferImageCopy copy{8, 5, 3, {kColor, 1, 0, 2}, {1, 0, 0}, {2, 2, 1}};
  run([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, source.handle, target, kGeneral, 1, &copy);
  });
  EXPECT_THAT(texelsOf(target, {3, 2, 1}, 1, 2), ElementsAre(0, 2, 3, 0, 7, 8, 0, 17, 18, 0, 22, 23));
  EXPECT_THAT(texelsOf(target, {6, 4, 1}, 0, 2), Each(0));
}

TEST_F(Transfer, CopiesBetweenLayersAndSlices) {
  VkImage layers = image(VK_FORMAT_R32_UINT, {2, 1, 1}, 1, 3),
          volume = image(VK_FORMAT_R8G8B8A8_UINT, {2, 1, 3});
  fill(layers, upload(sequence(6, 1)), {2, 1, 1}, 3);
  const VkImageCopy there{{kColor, 0, 1, 2}, {}, {kColor, 0, 0, 1}, {}, {2, 1, 2}};
  const VkImageCopy back{{kColor, 0, 0, 1}, {1, 0, 0}, {kColor, 0, 0, 2}, {}, {1, 1, 2}};
  run([&](VkCommandBuffer commands) {
    vkCmdCopyImage(commands, layers, kGeneral, volume, kGeneral, 1, &there);
    barrier(commands);
    vkCmdCopyImage(commands, volume, kGeneral, layers, kGeneral, 1, &back);
  });
  EXPECT_THAT(texelsOf(volume, {2, 1, 3}), ElementsAre(3, 4, 5, 6, 0, 0));
  EXPECT_THAT(texelsOf(layers, {2, 1, 1}, 0, 3), ElementsAre(4, 2, 6, 4, 5, 6));
}

TEST_F(Transfer, ClearsTheLevelsAndLayersNamed) {
  VkImage target = image(VK_FORMAT_R8G8B8A8_UNORM, {2, 2, 1}, 2, 3);
  const VkClearColorValue color{.float32 = {1, 0, 0.2f, 1}};
  const VkImageSubresourceRange range{kColor, 1, VK_REMAINING_MIP_LEVELS, 1, VK_REMAINING_ARRAY_LAYERS};
  run([&](VkCommandBuffer commands) { vkCmdClearColorImage(commands, target, kGeneral, &color, 1, &range); });
  EXPECT_THAT(texelsOf(target, {1, 1, 1}, 1, 3), ElementsAre(0, 0xff3300ff, 0xff3300ff));
  EXPECT_THAT(texelsOf(target, {2, 2, 1}, 0, 3), Each(0));
}

TEST_F(Transfer, ALinearImageLiesWhereItsLayoutSays) {
  VkImage linear = make(vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = VK_FORMAT_R32_UINT,
                         .extent = {6, 4, 1},
                         .mipLevels = 2,
                         .arrayLayers = 2,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .tiling = VK_IMAGE_TILING_LINEAR,
                         .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                         .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, linear, &needs);
  const VkBindImageMemoryInfo binding{VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, nullptr, linear,
                                      allocate(needs.size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)};
  CHECK_VK(vkBindImageMemory2(device, 1, &binding));
  const VkImageSubresource last{kColor, 1, 1};
  VkSubresourceLayout layout;
  vkGetImageSubresourceLayout(device, linear, &last, &layout);
  void* data;
  CHECK_VK(vkMapMemory(device, binding.memory, layout.offset, layout.size, 0, &data));
  static_cast<uint32_t*>(data)[layout.rowPitch / 4 + 1] = 5;

  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
                                    .newLayout = kGeneral,
                                    .image = linear,
                                    .subresourceRange = {kColor, 0, 2, 0, 2}};
  run([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                         0, nullptr, 1, &change);
  });
  EXPECT_THAT(texelsOf(linear, {3, 2, 1}, 1, 2), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0));
}

// Commands that are given a buffer that is too short for them.
class ShortBuffer : public Gpu {
 protected:
  void expectRefusal(const char* rule, const Recorder& recorder) {
    tolerate(rule);
    expectLoss(record(recorder), "leaves its buffer");
  }

  static constexpr VkBufferImageCopy kTexels{4, 0, 0, {kColor, 0, 0, 1}, {}, {2, 2, 1}};
  VkBuffer words = zeros(4).handle;
  VkImage square = image(VK_FORMAT_R32_UINT, kTexels.imageExtent);
};

TEST_F(ShortBuffer, IsNotCopiedToAnImage) {
  expectRefusal("VUID-vkCmdCopyBufferToImage-pRegions-00171", [&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, words, square, kGeneral, 1, &kTexels);
  });
}

TEST_F(ShortBuffer, TakesNoImage) {
  expectRefusal("VUID-vkCmdCopyImageToBuffer-pRegions-00183", [&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, square, kGeneral, words, 1, &kTexels);
  });
}

TEST_F(ShortBuffer, TakesNoQueryResults) {
  VkQueryPool pool = queryPool(VK_QUERY_TYPE_TIMESTAMP, 1);
  expectRefusal("VUID-vkCmdCopyQueryPoolResults-dstBuffer-00824", [&](VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, pool, 0, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, pool, 0);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 1, words, 12, 8, VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  });
}

TEST_F(ShortBuffer, GivesNoSizeToADispatch) {
  const Program program = compute("count.comp");
  expectRefusal("VUID-vkCmdDispatchIndirect-offset-00407", [&](VkCommandBuffer commands) {
    bind(commands, program, {});
    vkCmdDispatchIndirect(commands, words, 8);
  });
}

}  // namespace
}  // namespace rl::test
