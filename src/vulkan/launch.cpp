// Dispatches and ray launches.
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/memory.h"
#include "vulkan/pipeline.h"

namespace rl::vulkan {
namespace {

void countInvocations(Tally* tally, const VkPipeline_T& pipeline, const Launch& launch) {
  if (!tally) return;
  const auto [x, y, z] = launch.size;
  tally->computeInvocations += uint64_t{pipeline.workgroupInvocations} * x * y * z;
}

// `describe` runs when the command executes, and gives the launch's size and tables.
void recordLaunch(CommandBuffer& commands, const BindPoint& point, std::function<Result<Launch>()> describe) {
  VkPipeline pipeline = point.pipeline;
  if (!pipeline || !pipeline->linked)
    return commands.record([] { return Status(invalidInput("a launch has no executable pipeline bound")); });
  const uint32_t stackSize = pipeline->hasDynamicStackSize ? commands.state().stackSize : 0;
  auto run = [&device = commands.backEnd(), pipeline, stackSize,
              arguments = pipeline->layout->argumentsFor(point),
              describe = std::move(describe)](Execution& execution) -> Status {
    Launch launch = RL_TRY(describe());
    if (std::ranges::count(launch.size, 0u)) return {};
    const RootWordArray root = RL_TRY(arguments.publish(device));
    launch.rootWords = root;
    launch.maxRecursionDepth = pipeline->maxRecursionDepth;
    launch.skipFlags = pipeline->skipFlags;
    launch.stackSize = stackSize;
    countInvocations(execution.tally(), *pipeline, launch);
    return device.launch(*pipeline->linked, launch);
  };
  commands.recordFor(pipeline, std::move(run));
  commands.guardLast(pipeline->lifetime.watch(), Role::Pipeline);
}

Result<Launch> describeDispatch(VkDispatchIndirectCommand size, std::array<uint32_t, 3> first = {}) {
  if (std::max({size.x, size.y, size.z}) > kMaxWorkgroupCount)
    return invalidInput("a dispatch of ", size.x, "x", size.y, "x", size.z, " workgroups has more than ",
                        kMaxWorkgroupCount, " along an axis");
  return Launch{.size = {size.x, size.y, size.z}, .firstWorkgroup = first};
}

Result<Launch> describeRayLaunch(VkTraceRaysIndirectCommandKHR size, Launch tables) {
  if (double(size.width) * size.height * size.depth > kMaxLaunchInvocations)
    return invalidInput("a launch of ", size.width, "x", size.height, "x", size.depth, " rays has more than ",
                        kMaxLaunchInvocations);
  tables.size = {size.width, size.height, size.depth};
  return tables;
}

using Region = VkStridedDeviceAddressRegionKHR;

Launch tablesOf(const Region& rayGeneration, const Region& miss, const Region& hit, const Region& callable) {
  auto tableOf = [](const Region& region) {
    return abi::ShaderTable{.address = region.deviceAddress, .size = region.size, .stride = region.stride};
  };
  return {.rayGeneration = tableOf(rayGeneration),
          .miss = tableOf(miss),
          .hit = tableOf(hit),
          .callable = tableOf(callable)};
}

}  // namespace

void vkCmdSetRayTracingPipelineStackSizeKHR(VkCommandBuffer commands, uint32_t size) {
  commands->state().stackSize = size;
}

void vkCmdDispatchBase(VkCommandBuffer commands, uint32_t firstX, uint32_t firstY, uint32_t firstZ,
                       uint32_t x, uint32_t y, uint32_t z) {
  recordLaunch(*commands, commands->state().compute,
               [=] { return describeDispatch({x, y, z}, {firstX, firstY, firstZ}); });
}

void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  vkCmdDispatchBase(commands, 0, 0, 0, x, y, z);
}

void vkCmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
  recordLaunch(*commands, commands->state().compute, [=]() -> Result<Launch> {
    return describeDispatch(RL_TRY(buffer->read<VkDispatchIndirectCommand>(commands->transfers(), offset)));
  });
  commands->guardLast(buffer->lifetime.watch(), Role::Arguments);
}

void vkCmdTraceRaysKHR(VkCommandBuffer commands, const Region* rayGeneration, const Region* miss,
                       const Region* hit, const Region* callable, uint32_t width, uint32_t height,
                       uint32_t depth) {
  const Launch tables = tablesOf(*rayGeneration, *miss, *hit, *callable);
  recordLaunch(*commands, commands->state().rayTracing,
               [=] { return describeRayLaunch({width, height, depth}, tables); });
}

void vkCmdTraceRaysIndirectKHR(VkCommandBuffer commands, const Region* rayGeneration, const Region* miss,
                               const Region* hit, const Region* callable, VkDeviceAddress address) {
  const Launch tables = tablesOf(*rayGeneration, *miss, *hit, *callable);
  recordLaunch(*commands, commands->state().rayTracing, [=]() -> Result<Launch> {
    return describeRayLaunch(
        RL_TRY(readIndirect<VkTraceRaysIndirectCommandKHR>(commands->transfers(), address)), tables);
  });
}

void vkCmdTraceRaysIndirect2KHR(VkCommandBuffer commands, VkDeviceAddress address) {
  recordLaunch(*commands, commands->state().rayTracing, [=]() -> Result<Launch> {
    const auto c = RL_TRY(readIndirect<VkTraceRaysIndirectCommand2KHR>(commands->transfers(), address));
    return describeRayLaunch(
        {c.width, c.height, c.depth},
        tablesOf(
            {c.raygenShaderRecordAddress, c.raygenShaderRecordSize, c.raygenShaderRecordSize},
            {c.missShaderBindingTableAddress, c.missShaderBindingTableStride, c.missShaderBindingTableSize},
            {c.hitShaderBindingTableAddress, c.hitShaderBindingTableStride, c.hitShaderBindingTableSize},
            {c.callableShaderBindingTableAddress, c.callableShaderBindingTableStride,
             c.callableShaderBindingTableSize}));
  });
}

}  // namespace rl::vulkan
