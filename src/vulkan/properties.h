// The limits and identities that the driver both reports and relies on.
#pragma once

#include <array>
#include <cstdint>

#include "abi/multisample.h"
#include "support/build_id.h"
#include "vulkan/object.h"

namespace rl::vulkan {

constexpr uint32_t kMaxPushConstantsSize = 256;
constexpr uint32_t kMaxBoundSets = 16;
constexpr uint32_t kMaxDescriptors = 1 << 20;   // of each type
constexpr uint32_t kMaxWorkgroupCount = 65535;  // along each axis
constexpr uint32_t kMaxLaunchInvocations = 1 << 30;
constexpr uint32_t kMaxPushDescriptors = 256;
constexpr uint32_t kMaxInlineBlockSize = 64 << 10;
constexpr uint32_t kMaxVertexOffset = 1 << 15;  // also the greatest stride
constexpr VkSampleCountFlags kAttachmentSampleCounts = VK_SAMPLE_COUNT_1_BIT | abi::kSampleCount;

// Each queue has a thread, so transfers overlap with other work. On the CPU the first family also draws.
constexpr VkQueueFamilyProperties kQueueFamilies[] = {
    {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 8, 64, {1, 1, 1}},
    {VK_QUEUE_TRANSFER_BIT, 4, 64, {1, 1, 1}},
    // Programs look for asynchronous compute in a family other than their main one.
    {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 4, 64, {1, 1, 1}},
};

// Khronos has assigned no vendor to this driver.
constexpr uint32_t kVendorId = 0;
constexpr uint32_t kDeviceId = 0;

}  // namespace rl::vulkan
