#include "frontend/spirv/capabilities.h"

#include <algorithm>

namespace rl::spirv {

bool isSupported(spv::Capability capability) {
  using enum spv::Capability;
  static constexpr spv::Capability kSupported[] = {
      Matrix, Shader, DeviceGroup, VulkanMemoryModel, VulkanMemoryModelDeviceScope, ExpectAssumeKHR,
      UniformDecoration, ShaderClockKHR,
      // Drawing. Geometry and MultiViewport let a fragment shader read PrimitiveId, Layer and ViewportIndex.
      InputAttachment, InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing,
      DerivativeControl, MultiView, DemoteToHelperInvocation, ClipDistance, CullDistance, SampleRateShading,
      InterpolationFunction, DrawParameters, StorageInputOutput16, ShaderLayer, ShaderViewportIndex,
      ShaderViewportIndexLayerEXT, Geometry, MultiViewport,
      // Numbers.
      Int8, Int16, Int64, Float16, Float64, SignedZeroInfNanPreserve, RoundingModeRTE, RoundingModeRTZ,
      DenormPreserve, DenormFlushToZero, DotProduct, DotProductInputAll, DotProductInput4x8Bit,
      DotProductInput4x8BitPacked,
      // Memory.
      StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8,
      StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16,
      PhysicalStorageBufferAddresses, VariablePointersStorageBuffer, VariablePointers, Int64Atomics,
      WorkgroupMemoryExplicitLayoutKHR, WorkgroupMemoryExplicitLayout8BitAccessKHR,
      WorkgroupMemoryExplicitLayout16BitAccessKHR, AtomicFloat16AddEXT, AtomicFloat16MinMaxEXT,
      AtomicFloat32AddEXT, AtomicFloat64AddEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT,
      // Images.
      Sampled1D, Image1D, SampledBuffer, ImageBuffer, SampledCubeArray, ImageCubeArray, ImageQuery,
      ImageGatherExtended, StorageImageExtendedFormats, StorageImageReadWithoutFormat,
      StorageImageWriteWithoutFormat, Int64ImageEXT,
      // Descriptor arrays.
      ShaderNonUniform, RuntimeDescriptorArray, UniformBufferArrayDynamicIndexing,
      StorageBufferArrayDynamicIndexing, SampledImageArrayDynamicIndexing, StorageImageArrayDynamicIndexing,
      UniformTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayDynamicIndexing,
      UniformBufferArrayNonUniformIndexing, StorageBufferArrayNonUniformIndexing,
      SampledImageArrayNonUniformIndexing, StorageImageArrayNonUniformIndexing,
      UniformTexelBufferArrayNonUniformIndexing, StorageTexelBufferArrayNonUniformIndexing,
      // Subgroups.
      GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic, GroupNonUniformBallot,
      GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformClustered, GroupNonUniformQuad,
      GroupNonUniformRotateKHR, SubgroupBallotKHR, SubgroupVoteKHR,
      // Rays.
      RayQueryKHR, RayTracingKHR, RayTracingNV, RayTraversalPrimitiveCullingKHR, RayCullMaskKHR,
      RayTracingOpacityMicromapEXT};
  return std::ranges::count(kSupported, capability);
}

}  // namespace rl::spirv
