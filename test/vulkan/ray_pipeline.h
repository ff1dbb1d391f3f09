// Ray-tracing pipelines, their tables, and a scene for the three rays of shaders/trace.rgen.
#pragma once

#include "vulkan/structures.h"

namespace rl::test {

using Region = VkStridedDeviceAddressRegionKHR;
using Stages = std::vector<VkPipelineShaderStageCreateInfo>;

constexpr uint32_t kHandleSize = 32;
using Handle = std::array<uint8_t, kHandleSize>;

struct Tables {
  Region rayGeneration, miss, hit, callable;
};

// Each stage is a group, except that an intersection shader joins the closest-hit shader before it.
inline std::vector<VkRayTracingShaderGroupCreateInfoKHR> groupsOf(const Stages& stages) {
  constexpr uint32_t kNone = VK_SHADER_UNUSED_KHR;
  constexpr VkStructureType kType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR;
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (uint32_t i = 0; i < stages.size(); ++i) {
    if (stages[i].stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR)
      groups.push_back(
          {kType, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, kNone, i, kNone, kNone});
    else if (stages[i].stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR)
      groups.push_back({kType, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR, kNone,
                        i - 1, kNone, i});
    else
      groups.push_back(
          {kType, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, i, kNone, kNone, kNone});
  }
  return groups;
}

class RayPipeline : public Structures {
 protected:
  using Structures::Structures;

  struct Options {
    VkPipelineCreateFlags flags = 0;
    std::vector<VkPipeline> libraries;
    bool hasDynamicStackSize = false;
    bool isDeferred = false;
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> moreGroups;
    const Handle* replayedHandles = nullptr;  // one for each group
  };

  VkPipeline create(const Stages& stages, const Options& options) {
    auto groups = groupsOf(stages);
    std::ranges::copy(options.moreGroups, std::back_inserter(groups));
    for (size_t i = 0; options.replayedHandles && i < groups.size(); ++i)
      groups[i].pShaderGroupCaptureReplayHandle = &options.replayedHandles[i];
    const VkPipelineLibraryCreateInfoKHR libraries{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                   nullptr, uint32_t(options.libraries.size()),
                                                   options.libraries.data()};
    const VkRayTracingPipelineInterfaceCreateInfoKHR interface{
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, nullptr, 4, 8};
    const VkDynamicState stackSize = VK_DYNAMIC_STATE_RAY_TRACING_PIPELINE_STACK_SIZE_KHR;
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   nullptr, 0, options.hasDynamicStackSize, &stackSize};
    const VkRayTracingPipelineCreateInfoKHR info{VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                                 nullptr,
                                                 options.flags,
                                                 uint32_t(stages.size()),
                                                 stages.data(),
                                                 uint32_t(groups.size()),
                                                 groups.data(),
                                                 1,
                                                 &libraries,
                                                 &interface,
                                                 &dynamic,
                                                 layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    auto compile = [&](VkDeferredOperationKHR operation) {
      return EXT(vkCreateRayTracingPipelinesKHR)(device, operation, VK_NULL_HANDLE, 1, &info, nullptr,
                                                 &pipeline);
    };
    CHECK_VK(options.isDeferred ? deferred(compile) : compile(VK_NULL_HANDLE));
    return own(pipeline, vkDestroyPipeline);
  }

  VkPipeline whole(const Options& options) {
    return create({stage("trace.rgen"), stage("record.rmiss"), stage("record.rchit"), stage("box.rint")},
                  options);
  }

  // The record of group g holds the word 10 * g.
  Region table(VkPipeline pipeline, const Words& groups, uint32_t stride = 64) {
    const Buffer records = buffer(groups.size() * stride);
    std::byte* record = records.data;
    for (uint32_t group : groups) {
      CHECK_VK(EXT(vkGetRayTracingShaderGroupHandlesKHR)(device, pipeline, group, 1, kHandleSize, record));
      const uint32_t word = 10 * group;
      std::memcpy(record + kHandleSize, &word, sizeof word);
      record += stride;
    }
    return {records.address, stride, records.size};
  }

  Tables tablesOfWhole(VkPipeline pipeline) {
    return {table(pipeline, {0}), table(pipeline, {1}), table(pipeline, {2, 3})};
  }

  // A triangle in cell 0 and a box in cell 1, which use hit records 0 and 1.
  VkDescriptorSet scene() {
    VkAccelerationStructureInstanceKHR box = place(build(kBottom, {boxes({1})}).address);
    box.instanceShaderBindingTableRecordOffset = 1;
    return setWith(build(kTop, {instances({place(build(kBottom, {triangles({0})}).address), box})}));
  }

  VkCommandBuffer recordLaunch(VkPipeline pipeline, const Arguments& arguments, const Recorder& launcher) {
    VkDescriptorSet set = scene();
    return record([&](VkCommandBuffer commands) {
      bind(commands, {pipeline, layout}, arguments, set, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
      launcher(commands);
    });
  }

  Words resultsOf(VkPipeline pipeline, uint32_t count, const Recorder& launcher, uint32_t first = 0) {
    const Buffer results = zeros(count);
    CHECK_VK(wait(submit(recordLaunch(pipeline, {results.address, first}, launcher))));
    return results.read();
  }

  Recorder threeRays(const Tables& t) {
    return [=, this](VkCommandBuffer commands) {
      EXT(vkCmdTraceRaysKHR)(commands, &t.rayGeneration, &t.miss, &t.hit, &t.callable, 3, 1, 1);
    };
  }

  VkPipelineLayout layout = pipelineLayout({sceneLayout});
};

}  // namespace rl::test
