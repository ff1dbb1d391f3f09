// Capture and replay of addresses. That of shader group handles is in ray_pipeline_test.cpp.
#include "vulkan/structures.h"

namespace rl::test {
namespace {

class Replay : public Structures {
 protected:
  // What a tool records.
  struct Capture {
    uint64_t memory = 0, buffer = 0;
    VkDeviceAddress structure = 0;

    bool operator==(const Capture&) const = default;
  };

  struct Objects {
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkAccelerationStructureKHR structure;
  };

  static constexpr VkDeviceSize kSize = 1 << 16, kOffset = 512;

  void SetUp() override {
    if (isDiscrete()) GTEST_SKIP() << "a GPU cannot replay addresses";
  }

  VkResult allocateAt(uint64_t address, VkDeviceMemory& memory) {
    const VkMemoryOpaqueCaptureAddressAllocateInfo replay{
        VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO, nullptr, address};
    const VkMemoryAllocateFlagsInfo flags{
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, &replay,
        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT | VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, kOffset + kSize};
    const VkResult result = vkAllocateMemory(device, &info, nullptr, &memory);
    if (result == VK_SUCCESS) own(memory, vkFreeMemory);
    return result;
  }

  Objects create(const Capture& capture) {
    Objects objects;
    CHECK_VK(allocateAt(capture.memory, objects.memory));
    const VkBufferOpaqueCaptureAddressCreateInfo replay{
        VK_STRUCTURE_TYPE_BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO, nullptr, capture.buffer};
    objects.buffer = make(
        vkCreateBuffer, vkDestroyBuffer,
        {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &replay, VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT,
         kSize,
         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR});
    CHECK_VK(vkBindBufferMemory(device, objects.buffer, objects.memory, kOffset));
    objects.structure = make(EXT(vkCreateAccelerationStructureKHR), EXT(vkDestroyAccelerationStructureKHR),
                             {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, nullptr,
                              VK_ACCELERATION_STRUCTURE_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT_KHR,
                              objects.buffer, kOffset, kSize - kOffset, kBottom, capture.structure});
    return objects;
  }

  Capture capture(const Objects& objects) {
    const VkDeviceMemoryOpaqueCaptureAddressInfo memory{
        VK_STRUCTURE_TYPE_DEVICE_MEMORY_OPAQUE_CAPTURE_ADDRESS_INFO, nullptr, objects.memory};
    const VkBufferDeviceAddressInfo buffer{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                           objects.buffer};
    const VkAccelerationStructureDeviceAddressInfoKHR structure{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, objects.structure};
    return {vkGetDeviceMemoryOpaqueCaptureAddress(device, &memory),
            vkGetBufferOpaqueCaptureAddress(device, &buffer),
            EXT(vkGetAccelerationStructureDeviceAddressKHR)(device, &structure)};
  }

  Capture captureAndDestroy() {
    const Objects objects = create({});
    const Capture captured = capture(objects);
    destroy(objects.structure);
    destroy(objects.buffer);
    destroy(objects.memory);
    return captured;
  }
};

TEST_F(Replay, CapturedAddressesComeBackInAnyOrderAndAfterOtherAllocations) {
  if (__has_feature(thread_sanitizer))
    GTEST_SKIP() << "TSan keeps the part of the address space that is for replay";
  const Capture first = captureAndDestroy(), second = captureAndDestroy();
  create({});
  for (int i = 0; i < 20; ++i) buffer(kSize);
  EXPECT_TRUE(capture(create(second)) == second);
  const Objects replayed = create(first);
  EXPECT_TRUE(capture(replayed) == first);

  Build bottom = prepare(kBottom, {triangles({2})});
  bottom.info.dstAccelerationStructure = replayed.structure;
  execute(bottom);
  EXPECT_EQ(probe(topOf({.address = first.structure}))[2], (Hit{100}));
}

TEST_F(Replay, AnAddressThatIsInUseIsRefused) {
  const uint64_t taken = capture(create({})).memory;
  VkDeviceMemory memory;
  EXPECT_THAT(
      printedBy([&] { EXPECT_EQ(allocateAt(taken, memory), VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS); }),
      IsOneErrorAbout("is not free"));
}

}  // namespace
}  // namespace rl::test
