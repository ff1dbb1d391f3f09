// Buffers and images that get their memory block by block, on a queue.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

class Sparse : public Gpu {
 protected:
  using Binds = std::vector<VkSparseMemoryBind>;
  static constexpr uint32_t kBlock = 65536, kBlockWords = kBlock / 4, kType = 1;

  void SetUp() override {
    if (isDiscrete()) GTEST_SKIP() << "a GPU has no sparse resources";
  }

  // Every word of block i holds first + i.
  VkDeviceMemory blocks(uint32_t count, uint32_t first) {
    VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory,
                                 {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, count * kBlock, kType});
    CHECK_VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&mapped)));
    for (uint32_t i = 0; i < count * kBlockWords; ++i) mapped[i] = first + i / kBlockWords;
    return memory;
  }

  VkBuffer sparseBuffer(VkDeviceSize size) {
    VkBuffer handle =
        make(vkCreateBuffer, vkDestroyBuffer,
             {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, VK_BUFFER_CREATE_SPARSE_BINDING_BIT, size,
              VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, handle, &needs);
    EXPECT_EQ(needs.alignment, kBlock);
    EXPECT_EQ(needs.size % kBlock, 0u);
    EXPECT_EQ(needs.memoryTypeBits, 1u << kType);
    return handle;
  }

  VkResult submitBinds(VkBindSparseInfo info) {
    info.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO;
    VkFence done = fence();
    CHECK_VK(vkQueueBindSparse(queues[0], 1, &info, done));
    return wait(done);
  }

  VkResult bindBlocks(VkBuffer handle, const Binds& binds) {
    const VkSparseBufferMemoryBindInfo info{handle, uint32_t(binds.size()), binds.data()};
    return submitBinds({.bufferBindCount = 1, .pBufferBinds = &info});
  }

  // Two words round each of the first two seams.
  Words seamsOf(VkBuffer handle) {
    const Buffer words = zeros(4);
    const VkBufferCopy copies[] = {{kBlock - 4, 0, 8}, {2 * kBlock - 4, 8, 8}};
    run([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, handle, words.handle, 2, copies); });
    return words.read();
  }

  uint32_t* mapped = nullptr;  // the latest memory
};

TEST_F(Sparse, ABufferShowsAnyBlocksAndCanBeBoundAgain) {
  VkDeviceMemory tens = blocks(3, 10), twenties = blocks(2, 20);
  VkBuffer handle = sparseBuffer(2 * kBlock + 100);
  CHECK_VK(bindBlocks(handle, {{0, kBlock, twenties, kBlock}, {kBlock, 2 * kBlock, tens, kBlock}}));
  EXPECT_THAT(seamsOf(handle), ElementsAre(21, 11, 11, 12));
  CHECK_VK(bindBlocks(handle, {{kBlock, kBlock, VK_NULL_HANDLE}}));
  CHECK_VK(bindBlocks(handle, {{kBlock, kBlock, twenties, 0}}));
  EXPECT_THAT(seamsOf(handle), ElementsAre(21, 20, 20, 12));

  run([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, handle, kBlock - 4, 8, 7); });
  EXPECT_THAT((Words{mapped[0], mapped[1], mapped[2 * kBlockWords - 1]}), ElementsAre(7, 20, 7));
}

TEST_F(Sparse, AnImageShowsItsBlocks) {
  constexpr VkExtent3D kExtent{128, 256, 1};
  VkDeviceMemory memory = blocks(2, 30);
  VkImage handle =
      make(vkCreateImage, vkDestroyImage,
           {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, VK_IMAGE_CREATE_SPARSE_BINDING_BIT,
            VK_IMAGE_TYPE_2D, VK_FORMAT_R32_UINT, kExtent, 1, 1, VK_SAMPLE_COUNT_1_BIT,
            VK_IMAGE_TILING_OPTIMAL, VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, handle, &needs);
  ASSERT_EQ(needs.size, 2 * kBlock);
  const Binds swapped{{0, kBlock, memory, kBlock}, {kBlock, kBlock, memory, 0}};
  const VkSparseImageOpaqueMemoryBindInfo info{handle, 2, swapped.data()};
  CHECK_VK(submitBinds({.imageOpaqueBindCount = 1, .pImageOpaqueBinds = &info}));
  makeGeneral(handle);
  const Words texels = sequence(2 * kBlockWords);
  fill(handle, upload(texels), kExtent);
  EXPECT_EQ(texelsOf(handle, kExtent), texels);
  EXPECT_EQ(mapped[0], kBlockWords);
}

TEST_F(Sparse, ABindingPastItsMemoryLosesTheDevice) {
  tolerateLoss();
  tolerate("VUID-VkSparseMemoryBind-size-01102");
  VkDeviceMemory memory = blocks(1, 0);
  VkBuffer handle = sparseBuffer(2 * kBlock);
  EXPECT_THAT(
      printedBy([&] { EXPECT_EQ(bindBlocks(handle, {{0, 2 * kBlock, memory}}), VK_ERROR_DEVICE_LOST); }),
      IsOneErrorAbout("leaves its resource or its memory"));
}

}  // namespace
}  // namespace rl::test
