#include "vulkan/pipeline.h"

#include <chrono>
#include <cstring>

#include "abi/query.h"
#include "support/try_each.h"
#include "vulkan/deferred_operation.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/execution.h"
#include "vulkan/pipeline_cache.h"

struct VkShaderModule_T {
  std::shared_ptr<const std::vector<uint32_t>> spirv;
};

namespace rl::vulkan {
namespace {

using PipelineResult = Result<std::unique_ptr<VkPipeline_T>>;

Result<Stage> kindOf(VkShaderStageFlagBits stage) {
  switch (stage) {
    case VK_SHADER_STAGE_VERTEX_BIT:
      return Stage::Vertex;
    case VK_SHADER_STAGE_FRAGMENT_BIT:
      return Stage::Fragment;
    case VK_SHADER_STAGE_COMPUTE_BIT:
      return Stage::Compute;
    case VK_SHADER_STAGE_RAYGEN_BIT_KHR:
      return Stage::RayGeneration;
    case VK_SHADER_STAGE_MISS_BIT_KHR:
      return Stage::Miss;
    case VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR:
      return Stage::ClosestHit;
    case VK_SHADER_STAGE_ANY_HIT_BIT_KHR:
      return Stage::AnyHit;
    case VK_SHADER_STAGE_INTERSECTION_BIT_KHR:
      return Stage::Intersection;
    case VK_SHADER_STAGE_CALLABLE_BIT_KHR:
      return Stage::Callable;
    default:
      return unsupported("the shader stage ", stage, " is not supported");
  }
}

Result<ShaderStage> stageOf(const VkPipelineShaderStageCreateInfo& info) {
  if (!info.module) return invalidInput("a shader stage has no module");
  ShaderStage stage{info.module->spirv, {*info.module->spirv, info.pName, RL_TRY(kindOf(info.stage))}};
  const VkSpecializationInfo* constants = info.pSpecializationInfo;
  if (!constants) return stage;
  for (const VkSpecializationMapEntry& entry : std::span(constants->pMapEntries, constants->mapEntryCount)) {
    if (entry.size > constants->dataSize || entry.offset > constants->dataSize - entry.size)
      return invalidInput("specialisation constant ", entry.constantID, " lies outside its data");
    std::memcpy(&stage.source.specialization[entry.constantID],
                static_cast<const std::byte*>(constants->pData) + entry.offset,
                std::min(entry.size, sizeof(uint64_t)));
  }
  return stage;
}

Result<GroupDescription> describeGroup(const VkRayTracingShaderGroupCreateInfoKHR& info,
                                       uint32_t stageCount) {
  auto shader = [&](uint32_t index) -> Result<std::optional<uint32_t>> {
    if (index == VK_SHADER_UNUSED_KHR) return std::nullopt;
    if (index >= stageCount) return invalidInput("a shader group names stage ", index, " of ", stageCount);
    return index;
  };
  if (info.type == VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR)
    return GroupDescription{RL_TRY(shader(info.generalShader))};
  GroupDescription group{RL_TRY(shader(info.closestHitShader)), RL_TRY(shader(info.anyHitShader))};
  if (info.type == VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR)
    group.intersection = RL_TRY(shader(info.intersectionShader));
  return group;
}

std::span<const VkPipeline> librariesOf(const VkRayTracingPipelineCreateInfoKHR& info) {
  if (!info.pLibraryInfo) return {};
  return {info.pLibraryInfo->pLibraries, info.pLibraryInfo->libraryCount};
}

// Stages and groups are numbered alike: the pipeline's own, and then those of each library.
Result<std::vector<ShaderStage>> stagesOf(const VkRayTracingPipelineCreateInfoKHR& info) {
  std::vector<ShaderStage> stages;
  for (const auto& stage : std::span(info.pStages, info.stageCount)) stages.push_back(RL_TRY(stageOf(stage)));
  for (VkPipeline library : librariesOf(info)) std::ranges::copy(library->stages, std::back_inserter(stages));
  return stages;
}

Result<std::vector<ShaderGroup>> groupsOf(Device& device, const VkRayTracingPipelineCreateInfoKHR& info,
                                          std::span<const ShaderStage> stages, CacheUse& caches) {
  std::vector<ShaderSource> sources(stages.size());
  std::ranges::transform(stages, sources.begin(), &ShaderStage::source);
  std::vector<GroupDescription> own;
  for (const auto& group : std::span(info.pGroups, info.groupCount))
    own.push_back(RL_TRY(describeGroup(group, stages.size())));
  if (!(info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && librariesOf(info).empty())
    shareRayFlags(device, sources, &caches);
  auto groups = RL_TRY(compileGroups(device, info.layout->layout->signature(), sources, own, &caches));
  for (VkPipeline library : librariesOf(info)) std::ranges::copy(library->groups, std::back_inserter(groups));
  return groups;
}

std::vector<std::optional<ShaderIdentifier>> replayedHandlesOf(
    const VkRayTracingPipelineCreateInfoKHR& info) {
  const bool replays = info.flags & VK_PIPELINE_CREATE_RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_BIT_KHR;
  std::vector<std::optional<ShaderIdentifier>> handles(info.groupCount);
  for (uint32_t i = 0; replays && i < info.groupCount; ++i)
    if (const void* handle = info.pGroups[i].pShaderGroupCaptureReplayHandle)
      handles[i] = *static_cast<const ShaderIdentifier*>(handle);
  for (VkPipeline library : librariesOf(info))
    std::ranges::copy(library->replayedHandles, std::back_inserter(handles));
  return handles;
}

// A handle depends on nothing but its pipeline's shaders and groups. So replay needs only this check.
bool hasReplayedHandles(const VkPipeline_T& pipeline) {
  for (size_t i = 0; pipeline.linked && i < pipeline.replayedHandles.size(); ++i)
    if (const auto& handle = pipeline.replayedHandles[i]; handle && *handle != pipeline.linked->identifier(i))
      return false;
  return true;
}

PipelineResult makePipeline(Device& device, const VkComputePipelineCreateInfo& info, CacheUse& caches) {
  auto pipeline = std::make_unique<VkPipeline_T>(info.layout->layout);
  const ShaderStage stage = RL_TRY(stageOf(info.stage));
  pipeline->groups.push_back(
      {RL_TRY(compileShader(device, pipeline->layout->signature(), stage.source, nullptr, &caches))});
  const auto [x, y, z] = pipeline->groups.front().main->workgroupExtent();
  pipeline->workgroupInvocations = x * y * z;
  pipeline->linked = RL_TRY(device.link(pipeline->groups));
  return pipeline;
}

PipelineResult makePipeline(Device& device, const VkRayTracingPipelineCreateInfoKHR& info, CacheUse& caches) {
  if (info.maxPipelineRayRecursionDepth > abi::kMaxRecursionDepth)
    return unsupported("a pipeline's recursion depth is more than ", abi::kMaxRecursionDepth);
  std::vector<ShaderStage> stages = RL_TRY(stagesOf(info));
  auto pipeline =
      std::make_unique<VkPipeline_T>(info.layout->layout, RL_TRY(groupsOf(device, info, stages, caches)));
  if (info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)
    pipeline->stages = std::move(stages);
  else
    pipeline->linked = RL_TRY(device.link(pipeline->groups));
  if (info.flags & VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR)
    pipeline->skipFlags |= abi::kRaySkipTriangles;
  if (info.flags & VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR)
    pipeline->skipFlags |= abi::kRaySkipProcedural;
  pipeline->replayedHandles = replayedHandlesOf(info);
  pipeline->maxRecursionDepth = info.maxPipelineRayRecursionDepth;
  if (const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState)
    pipeline->hasDynamicStackSize =
        std::ranges::count(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount),
                           VK_DYNAMIC_STATE_RAY_TRACING_PIPELINE_STACK_SIZE_KHR) > 0;
  return pipeline;
}

PipelineResult makePipeline(Device& device, const VkGraphicsPipelineCreateInfo& info, CacheUse& caches) {
  RL_TRY(drawingOf(device));
  auto graphics = std::make_unique<GraphicsPipeline>(RL_TRY(GraphicsState::make(info)));
  const std::span stages(info.pStages, info.stageCount);
  auto count = [&](VkShaderStageFlagBits kind) -> size_t {
    return std::ranges::count(stages, kind, &VkPipelineShaderStageCreateInfo::stage);
  };
  if (count(VK_SHADER_STAGE_VERTEX_BIT) != 1 ||
      stages.size() != 1 + std::min<size_t>(count(VK_SHADER_STAGE_FRAGMENT_BIT), 1))
    return unsupported(
        "a graphics pipeline has one vertex shader, at most one fragment shader, and no other");
  RL_TRY(tryEach(device.workers(), stages.size(), [&](size_t i) -> Status {
    const bool isVertex = stages[i].stage == VK_SHADER_STAGE_VERTEX_BIT;
    if (!isVertex && !graphics->state.mayRasterise()) return {};
    const ShaderStage stage = RL_TRY(stageOf(stages[i]));
    (isVertex ? graphics->vertex : graphics->fragment) =
        RL_TRY(compileShader(device, info.layout->layout->signature(), stage.source, nullptr, &caches));
    return {};
  }));
  auto pipeline = std::make_unique<VkPipeline_T>(info.layout->layout);
  pipeline->graphics = std::move(graphics);
  return pipeline;
}

// Stages are compiled together, so only the whole pipeline has figures.
void giveFeedback(const VkPipelineCreationFeedbackCreateInfo& feedback, bool wasInCache,
                  std::chrono::nanoseconds duration) {
  *feedback.pPipelineCreationFeedback = {VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, uint64_t(duration.count())};
  if (wasInCache)
    feedback.pPipelineCreationFeedback->flags |=
        VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  std::fill_n(feedback.pPipelineStageCreationFeedbacks, feedback.pipelineStageCreationFeedbackCount,
              VkPipelineCreationFeedback{});
}

// Null if the pipeline needs compiling and the application has forbidden that.
template <class CreateInfo>
PipelineResult makeWithCache(Device& device, VkPipelineCache cache, const CreateInfo& info) {
  const auto start = std::chrono::steady_clock::now();
  CacheUse caches{cache, !(info.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)};
  PipelineResult pipeline = makePipeline(device, info, caches);
  if (auto* feedback = findExtension<VkPipelineCreationFeedbackCreateInfo>(
          info, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO))
    giveFeedback(*feedback, cache && !caches.missedOwn, std::chrono::steady_clock::now() - start);
  if (caches.wasRefused) return nullptr;
  return pipeline;
}

// As Vulkan asks, a pipeline that fails is null and the others are still made, unless it says to stop there.
template <class CreateInfo>
VkResult makePipelines(VkDevice logical, VkPipelineCache cache, std::span<const CreateInfo> infos,
                       VkPipeline* pipelines) {
  std::fill_n(pipelines, infos.size(), VK_NULL_HANDLE);
  Device& device = logical->backEnd();
  std::atomic<bool> replayFailed = false;
  const Status status = tryEach(device.workers(), infos.size(), [&](size_t i) -> Status {
    std::unique_ptr<VkPipeline_T> pipeline = RL_TRY(makeWithCache(device, cache, infos[i]));
    if (pipeline && !hasReplayedHandles(*pipeline)) {
      replayFailed = true;
      return invalidInput("a shader group handle is replayed in another pipeline than it was captured in");
    }
    if (pipeline) pipeline->lifetime = Lifetime(logical);
    pipelines[i] = pipeline.release();
    return {};
  });
  bool hasStopped = false;
  for (size_t i = 0; i < infos.size(); ++i) {
    if (hasStopped) delete std::exchange(pipelines[i], VK_NULL_HANDLE);
    hasStopped |= !pipelines[i] && (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT);
  }
  if (!status) {
    const VkResult result = logical->instance().messengers().report(
        status.error(), replayFailed ? VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS : VK_ERROR_UNKNOWN);
    // A GPU had no room for the kernel. The host's failed allocations come as exceptions.
    return result == VK_ERROR_OUT_OF_HOST_MEMORY && device.discrete() ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                                      : result;
  }
  return std::count(pipelines, pipelines + infos.size(), VK_NULL_HANDLE) ? VK_PIPELINE_COMPILE_REQUIRED
                                                                         : VK_SUCCESS;
}

}  // namespace

VkResult vkCreateShaderModule(VkDevice, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks*,
                              VkShaderModule* module) {
  const std::span words(info->pCode, info->codeSize / sizeof(uint32_t));
  return create(module, std::make_shared<std::vector<uint32_t>>(words.begin(), words.end()));
}

void vkDestroyShaderModule(VkDevice, VkShaderModule module, const VkAllocationCallbacks*) { delete module; }

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks*,
                                  VkPipeline* pipelines) {
  return makePipelines(device, cache, std::span(infos, count), pipelines);
}

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos, const VkAllocationCallbacks*,
                                   VkPipeline* pipelines) {
  return makePipelines(device, cache, std::span(infos, count), pipelines);
}

VkResult vkCreateRayTracingPipelinesKHR(VkDevice device, VkDeferredOperationKHR operation,
                                        VkPipelineCache cache, uint32_t count,
                                        const VkRayTracingPipelineCreateInfoKHR* infos,
                                        const VkAllocationCallbacks*, VkPipeline* pipelines) {
  return runOrDefer(operation,
                    [=] { return makePipelines(device, cache, std::span(infos, count), pipelines); });
}

void vkDestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks*) {
  destroy(device, pipeline);
}

VkResult vkGetRayTracingShaderGroupHandlesKHR(VkDevice, VkPipeline pipeline, uint32_t first, uint32_t count,
                                              size_t size, void* data) {
  if (!pipeline->linked) return report(invalidInput("a pipeline library has no shader group handles"));
  if (size_t{first} + count > pipeline->groups.size() || count > size / sizeof(ShaderIdentifier))
    return report(invalidInput("shader group handles lie outside their pipeline or their destination"));
  for (uint32_t i = 0; i < count; ++i)
    static_cast<ShaderIdentifier*>(data)[i] = pipeline->linked->identifier(first + i);
  return VK_SUCCESS;
}

VkResult vkGetRayTracingCaptureReplayShaderGroupHandlesKHR(VkDevice device, VkPipeline pipeline,
                                                           uint32_t first, uint32_t count, size_t size,
                                                           void* data) {
  return vkGetRayTracingShaderGroupHandlesKHR(device, pipeline, first, count, size, data);
}

VkDeviceSize vkGetRayTracingShaderGroupStackSizeKHR(VkDevice, VkPipeline pipeline, uint32_t index,
                                                    VkShaderGroupShaderKHR kind) {
  const ShaderGroup& group = pipeline->groups.at(index);
  const auto& shader = kind == VK_SHADER_GROUP_SHADER_ANY_HIT_KHR        ? group.anyHit
                       : kind == VK_SHADER_GROUP_SHADER_INTERSECTION_KHR ? group.intersection
                                                                         : group.main;
  return shader ? shader->frameSize() : 0;
}

}  // namespace rl::vulkan
