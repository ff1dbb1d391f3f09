#include "vulkan/properties.h"

#include <cstdio>
#include <cstring>

#include "abi/graphics.h"
#include "abi/micromap.h"
#include "bvh/build.h"
#include "device/drawing.h"
#include "runtime/images.h"
#include "vulkan/formats.h"
#include "vulkan/instance.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

constexpr uint32_t kMaxDynamicBuffers = 256;
constexpr VkDeviceSize kSparseAddressSpace = 64ull << 30;
constexpr uint32_t kMaxInlineBlocks = 256;
constexpr VkShaderStageFlags kLaunchedStages =
    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR |
    VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
    VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR;

// Those on drawing stay zero for a device that cannot draw.
constexpr VkPhysicalDeviceLimits kLimits{
    .maxImageDimension1D = abi::kMaxImageSide,
    .maxImageDimension2D = abi::kMaxImageSide,
    .maxImageDimension3D = abi::kMaxImageSide,
    .maxImageDimensionCube = abi::kMaxImageSide,
    .maxImageArrayLayers = abi::kMaxImageLayers,
    .maxTexelBufferElements = abi::kMaxTexelBufferElements,
    .maxUniformBufferRange = INT32_MAX,
    .maxStorageBufferRange = INT32_MAX,
    .maxPushConstantsSize = kMaxPushConstantsSize,
    .maxMemoryAllocationCount = UINT32_MAX,
    .maxSamplerAllocationCount = UINT32_MAX,
    .bufferImageGranularity = 1,
    .maxBoundDescriptorSets = kMaxBoundSets,
    .maxPerStageDescriptorSamplers = kMaxDescriptors,
    .maxPerStageDescriptorUniformBuffers = kMaxDescriptors,
    .maxPerStageDescriptorStorageBuffers = kMaxDescriptors,
    .maxPerStageDescriptorSampledImages = kMaxDescriptors,
    .maxPerStageDescriptorStorageImages = kMaxDescriptors,
    .maxPerStageDescriptorInputAttachments = kMaxDescriptors,
    .maxPerStageResources = 4 * kMaxDescriptors,
    .maxDescriptorSetSamplers = kMaxDescriptors,
    .maxDescriptorSetUniformBuffers = kMaxDescriptors,
    .maxDescriptorSetUniformBuffersDynamic = kMaxDynamicBuffers,
    .maxDescriptorSetStorageBuffers = kMaxDescriptors,
    .maxDescriptorSetStorageBuffersDynamic = kMaxDynamicBuffers,
    .maxDescriptorSetSampledImages = kMaxDescriptors,
    .maxDescriptorSetStorageImages = kMaxDescriptors,
    .maxDescriptorSetInputAttachments = kMaxDescriptors,
    .maxComputeSharedMemorySize = kMaxWorkgroupMemory,
    .maxComputeWorkGroupCount = {kMaxWorkgroupCount, kMaxWorkgroupCount, kMaxWorkgroupCount},
    .maxComputeWorkGroupInvocations = kMaxWorkgroupInvocations,
    .maxComputeWorkGroupSize = {kMaxWorkgroupInvocations, kMaxWorkgroupInvocations, kMaxWorkgroupInvocations},
    .subTexelPrecisionBits = kFilterPrecisionBits,
    .mipmapPrecisionBits = kFilterPrecisionBits,
    .maxSamplerLodBias = 16,
    .maxSamplerAnisotropy = abi::kMaxAnisotropy,
    .minMemoryMapAlignment = kMemoryAlignment,
    .minTexelBufferOffsetAlignment = 16,
    .minUniformBufferOffsetAlignment = 16,
    .minStorageBufferOffsetAlignment = 16,
    .minTexelOffset = -32,
    .maxTexelOffset = 31,
    .minTexelGatherOffset = -32,
    .maxTexelGatherOffset = 31,
    .sampledImageColorSampleCounts = sampleCountsFor(VK_IMAGE_USAGE_SAMPLED_BIT),
    .sampledImageIntegerSampleCounts = sampleCountsFor(VK_IMAGE_USAGE_SAMPLED_BIT),
    .sampledImageDepthSampleCounts = sampleCountsFor(VK_IMAGE_USAGE_SAMPLED_BIT),
    .sampledImageStencilSampleCounts = sampleCountsFor(VK_IMAGE_USAGE_SAMPLED_BIT),
    .storageImageSampleCounts = sampleCountsFor(VK_IMAGE_USAGE_STORAGE_BIT),
    .timestampComputeAndGraphics = VK_TRUE,
    .timestampPeriod = 1,
    .discreteQueuePriorities = 2,
    .optimalBufferCopyOffsetAlignment = 1,
    .optimalBufferCopyRowPitchAlignment = 1,
    .nonCoherentAtomSize = 1,
};

void limitGraphicsStages(VkPhysicalDeviceLimits& limits) {
  limits.maxVertexInputAttributes = draw::kMaxVertexAttributes;
  limits.maxVertexInputBindings = draw::kMaxVertexBindings;
  limits.maxVertexInputAttributeOffset = limits.maxVertexInputBindingStride = kMaxVertexOffset;
  limits.maxDrawIndexedIndexValue = limits.maxDrawIndirectCount = UINT32_MAX;
  limits.maxVertexOutputComponents = limits.maxFragmentInputComponents = abi::kComponents;
  limits.maxClipDistances = limits.maxCullDistances = limits.maxCombinedClipAndCullDistances =
      abi::kMaxDistances;
  limits.maxFragmentOutputAttachments = draw::kMaxColorAttachments;
  limits.maxFragmentDualSrcAttachments = 1;
  limits.maxFragmentCombinedOutputResources = limits.maxPerStageResources;
  limits.minInterpolationOffset = -0.5f;
  limits.maxInterpolationOffset = 0.5f;
  limits.subPixelInterpolationOffsetBits = draw::kSubPixelBits;
  limits.maxSampleMaskWords = 1;
}

void limitRasterisation(VkPhysicalDeviceLimits& limits) {
  constexpr float kStep = 2.0f / (1 << draw::kSubPixelBits);  // each side moves by half of it
  limits.subPixelPrecisionBits = limits.viewportSubPixelBits = draw::kSubPixelBits;
  limits.maxViewports = 1;
  std::ranges::fill(limits.maxViewportDimensions, draw::kMaxSide);
  limits.viewportBoundsRange[0] = -2.0f * draw::kMaxSide;
  limits.viewportBoundsRange[1] = 2.0f * draw::kMaxSide - 1;
  limits.pointSizeRange[0] = limits.lineWidthRange[0] = 1;
  limits.pointSizeRange[1] = draw::kMaxPointSize;
  limits.lineWidthRange[1] = draw::kMaxLineWidth;
  limits.pointSizeGranularity = limits.lineWidthGranularity = kStep;
  limits.strictLines = limits.standardSampleLocations = VK_TRUE;
  limits.maxColorAttachments = draw::kMaxColorAttachments;
  limits.maxFramebufferWidth = limits.maxFramebufferHeight = draw::kMaxSide;
  limits.maxFramebufferLayers = abi::kMaxImageLayers;
  limits.framebufferColorSampleCounts = limits.framebufferNoAttachmentsSampleCounts = kAttachmentSampleCounts;
  limits.framebufferDepthSampleCounts = limits.framebufferStencilSampleCounts = kAttachmentSampleCounts;
}

void describeDrawing(ExtendedProperties& all) {
  all.supportedStages = all.subgroupSupportedStages |=
      VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  all.framebufferIntegerColorSampleCounts = kAttachmentSampleCounts;
  all.maxMultiviewViewCount = draw::kMaxViews;
  all.maxMultiviewInstanceIndex = UINT32_MAX;
  all.pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES;
  all.supportedStencilResolveModes =
      VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT;
  all.supportedDepthResolveModes = all.supportedStencilResolveModes | VK_RESOLVE_MODE_AVERAGE_BIT;
  all.independentResolve = all.independentResolveNone = VK_TRUE;
  all.shaderInputAttachmentArrayNonUniformIndexingNative = VK_TRUE;
}

void describeDriver(const Device& device, ExtendedProperties& all) {
  std::snprintf(all.driverName, sizeof all.driverName, "Raylathe");
  std::snprintf(all.driverInfo, sizeof all.driverInfo, "%d.%d.%d", RL_VERSION_MAJOR, RL_VERSION_MINOR,
                RL_VERSION_PATCH);
  std::ranges::copy(buildId(), all.driverUUID);
  if (const std::optional<DiscreteInfo> discrete = device.discrete())
    std::ranges::copy(discrete->uuid, all.deviceUUID);
  else
    device.name().copy(reinterpret_cast<char*>(all.deviceUUID), sizeof all.deviceUUID);
  all.maxMemoryAllocationSize = all.maxBufferSize = largestAllocation(device);
  all.maxTimelineSemaphoreValueDifference = UINT64_MAX;
}

void describeShaders(const Device& device, ExtendedProperties& all) {
  // Vulkan gives these three a second name in VkPhysicalDeviceVulkan11Properties.
  all.supportedStages = all.subgroupSupportedStages = kLaunchedStages;
  all.quadOperationsInAllStages = all.subgroupQuadOperationsInAllStages = VK_TRUE;
  all.supportedOperations = all.subgroupSupportedOperations =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
      VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT | VK_SUBGROUP_FEATURE_CLUSTERED_BIT |
      VK_SUBGROUP_FEATURE_QUAD_BIT;
  all.subgroupSize = all.minSubgroupSize = all.maxSubgroupSize = device.subgroupSize();
  all.requiredSubgroupSizeStages = kLaunchedStages;
  all.maxComputeWorkgroupSubgroups = kMaxWorkgroupInvocations / device.subgroupSize();
}

void describeFloatControls(ExtendedProperties& all) {
  all.denormBehaviorIndependence = all.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  for (VkBool32* isSupported :
       {&all.shaderSignedZeroInfNanPreserveFloat16, &all.shaderSignedZeroInfNanPreserveFloat32,
        &all.shaderSignedZeroInfNanPreserveFloat64, &all.shaderDenormPreserveFloat16,
        &all.shaderDenormPreserveFloat32, &all.shaderDenormPreserveFloat64,
        &all.shaderDenormFlushToZeroFloat16, &all.shaderDenormFlushToZeroFloat32,
        &all.shaderDenormFlushToZeroFloat64, &all.shaderRoundingModeRTEFloat16,
        &all.shaderRoundingModeRTEFloat32, &all.shaderRoundingModeRTEFloat64,
        &all.shaderRoundingModeRTZFloat16, &all.shaderRoundingModeRTZFloat32,
        &all.shaderRoundingModeRTZFloat64})
    *isSupported = VK_TRUE;
}

void describeDescriptors(ExtendedProperties& all) {
  for (uint32_t* limit :
       {&all.maxPerSetDescriptors, &all.maxPerStageDescriptorUpdateAfterBindInputAttachments,
        &all.maxDescriptorSetUpdateAfterBindInputAttachments,
        &all.maxPerStageDescriptorUpdateAfterBindSamplers,
        &all.maxPerStageDescriptorUpdateAfterBindUniformBuffers,
        &all.maxPerStageDescriptorUpdateAfterBindStorageBuffers,
        &all.maxPerStageDescriptorUpdateAfterBindSampledImages,
        &all.maxPerStageDescriptorUpdateAfterBindStorageImages,
        &all.maxPerStageDescriptorUpdateAfterBindAccelerationStructures,
        &all.maxPerStageDescriptorAccelerationStructures, &all.maxDescriptorSetUpdateAfterBindSamplers,
        &all.maxDescriptorSetUpdateAfterBindUniformBuffers,
        &all.maxDescriptorSetUpdateAfterBindStorageBuffers, &all.maxDescriptorSetUpdateAfterBindSampledImages,
        &all.maxDescriptorSetUpdateAfterBindStorageImages,
        &all.maxDescriptorSetUpdateAfterBindAccelerationStructures,
        &all.maxDescriptorSetAccelerationStructures})
    *limit = kMaxDescriptors;
  all.maxPerStageUpdateAfterBindResources = kLimits.maxPerStageResources;
  all.maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = kMaxDynamicBuffers;
  all.maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = kMaxDynamicBuffers;
  all.maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX;
  all.shaderUniformBufferArrayNonUniformIndexingNative = VK_TRUE;
  all.shaderSampledImageArrayNonUniformIndexingNative = VK_TRUE;
  all.shaderStorageBufferArrayNonUniformIndexingNative = VK_TRUE;
  all.shaderStorageImageArrayNonUniformIndexingNative = VK_TRUE;
  all.robustBufferAccessUpdateAfterBind = VK_TRUE;
  all.maxPushDescriptors = kMaxPushDescriptors;
}

void describeBuffers(ExtendedProperties& all) {
  all.maxPerStageDescriptorInlineUniformBlocks = all.maxDescriptorSetInlineUniformBlocks = kMaxInlineBlocks;
  all.maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = kMaxInlineBlocks;
  all.maxDescriptorSetUpdateAfterBindInlineUniformBlocks = kMaxInlineBlocks;
  all.maxInlineUniformBlockSize = kMaxInlineBlockSize;
  all.maxInlineUniformTotalSize = kMaxInlineBlocks * kMaxInlineBlockSize;
  all.storageTexelBufferOffsetAlignmentBytes = kLimits.minTexelBufferOffsetAlignment;
  all.uniformTexelBufferOffsetAlignmentBytes = kLimits.minTexelBufferOffsetAlignment;
  all.robustStorageBufferAccessSizeAlignment = all.robustUniformBufferAccessSizeAlignment = 1;
}

void describeRayTracing(const Device& device, ExtendedProperties& all) {
  all.maxGeometryCount = bvh::kMaxGeometries;
  all.maxInstanceCount = bvh::kMaxInstances;
  all.maxPrimitiveCount = bvh::kMaxPrimitives;
  all.minAccelerationStructureScratchOffsetAlignment =
      device.discrete() ? kStructureAlignment : bvh::kScratchAlignment;
  all.shaderGroupHandleSize = all.shaderGroupHandleCaptureReplaySize = abi::kShaderIdentifierSize;
  all.shaderGroupHandleAlignment = 32;
  all.shaderGroupBaseAlignment = 64;
  all.maxShaderGroupStride = 1 << 16;
  all.maxRayRecursionDepth = abi::kMaxRecursionDepth;
  all.maxRayDispatchInvocationCount = kMaxLaunchInvocations;
  all.maxRayHitAttributeSize = abi::kMaxHitAttributeSize;
  all.maxOpacity2StateSubdivisionLevel = all.maxOpacity4StateSubdivisionLevel = abi::kMaxMicromapLevel;
}

void copyProperties(const ExtendedProperties& from, VkBaseOutStructure& structure) {
  switch (structure.sType) {
#include "generated/properties.inc"
    default:
      break;
  }
}

}  // namespace

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  *properties = {
      .apiVersion = kApiVersion,
      .driverVersion = VK_MAKE_API_VERSION(0, RL_VERSION_MAJOR, RL_VERSION_MINOR, RL_VERSION_PATCH),
      .vendorID = kVendorId,
      .deviceID = kDeviceId,
      .deviceType =
          device->backEnd->discrete() ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU : VK_PHYSICAL_DEVICE_TYPE_CPU,
      .limits = kLimits};
  if (!device->backEnd->discrete()) {
    properties->limits.sparseAddressSpaceSize = kSparseAddressSpace;
    limitGraphicsStages(properties->limits);
    limitRasterisation(properties->limits);
  }
  device->backEnd->name().copy(properties->deviceName, sizeof properties->deviceName - 1);
  std::ranges::copy(buildId(), properties->pipelineCacheUUID);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  vkGetPhysicalDeviceProperties(device, &properties->properties);
  ExtendedProperties all{};
  describeDriver(*device->backEnd, all);
  describeShaders(*device->backEnd, all);
  describeFloatControls(all);
  describeDescriptors(all);
  describeBuffers(all);
  describeRayTracing(*device->backEnd, all);
  if (!device->backEnd->discrete()) describeDrawing(all);
  for (auto* next = static_cast<VkBaseOutStructure*>(properties->pNext); next; next = next->pNext)
    copyProperties(all, *next);
}

}  // namespace rl::vulkan
