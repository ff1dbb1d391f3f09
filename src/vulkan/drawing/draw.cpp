// Commands that bind vertices and indices, and that draw.
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/memory.h"
#include "vulkan/pipeline.h"

namespace rl::vulkan {
namespace {

draw::Draw describe(const VkDrawIndirectCommand& command, const IndexBuffer&) {
  return {.count = command.vertexCount,
          .first = command.firstVertex,
          .instances = command.instanceCount,
          .firstInstance = command.firstInstance};
}

draw::Draw describe(const VkDrawIndexedIndirectCommand& command, const IndexBuffer& indices) {
  return {.count = command.indexCount,
          .first = command.firstIndex,
          .instances = command.instanceCount,
          .firstInstance = command.firstInstance,
          .indexSize = indices.indexSize,
          .indices = indices.range,
          .vertexOffset = command.vertexOffset};
}

// A buffer that is bound but that the pipeline does not read may be gone.
void guardLastDraw(CommandBuffer& commands, const VkPipeline_T& pipeline, bool isIndexed) {
  if (!pipeline.lifetime.watch()) return;
  const BoundState& bound = commands.state();
  for (const draw::VertexAttribute& attribute : bound.lastDraw->vertexInput.attributes)
    if (attribute.format) commands.guardLast(bound.vertexLifetimes[attribute.binding], Role::VertexBuffer);
  if (isIndexed) commands.guardLast(bound.indexLifetime, Role::IndexBuffer);
  commands.guardLast(pipeline.lifetime.watch(), Role::Pipeline);
}

// Both functions run when the command executes: `count` gives the number of draws, and `read(i)` one of them.
template <class Count, class Read>
void recordDraws(CommandBuffer& commands, Count count, Read read) {
  BoundState& bound = commands.state();
  VkPipeline pipeline = bound.graphics.pipeline;
  if (!pipeline || !pipeline->graphics)
    return commands.record([] { return Status(invalidInput("a draw has no graphics pipeline bound")); });
  if (!bound.lastDraw) {
    const draw::State state = pipeline->graphics->state.with(bound.drawing);
    bound.lastDraw = commands.keep(std::span(&state, 1)).data();
  }
  auto run = [&device = commands.backEnd(), &graphics = *pipeline->graphics, count, read,
              indices = bound.indices, &state = *bound.lastDraw,
              arguments = pipeline->layout->argumentsFor(bound.graphics)](Execution& execution) -> Status {
    draw::Pass* pass = RL_TRY(execution.pass());
    const RootWordArray root = RL_TRY(arguments.publish(device));
    const uint32_t draws = RL_TRY(count());
    for (uint32_t i = 0; i < draws; ++i) {
      draw::Draw draw = describe(RL_TRY(read(i)), indices);
      if (draw.count == 0 || draw.instances == 0) continue;
      draw.vertexShader = graphics.vertex.get();
      draw.fragmentShader = graphics.fragment.get();
      draw.rootWords = root;
      draw.drawIndex = i;
      draw.counters = execution.tally();
      RL_TRY(pass->draw(state, draw));
    }
    return {};
  };
  commands.recordFor(pipeline, std::move(run));
  guardLastDraw(commands, *pipeline, std::is_same_v<decltype(read(0)), Result<VkDrawIndexedIndirectCommand>>);
}

auto exactly(uint32_t count) {
  return [=] { return Result<uint32_t>(count); };
}

template <class Command>
void recordDirect(CommandBuffer& commands, const Command& command) {
  recordDraws(commands, exactly(1), [=](uint32_t) { return Result<Command>(command); });
}

template <class Command, class Count>
void recordIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                    Count count) {
  recordDraws(*commands, count,
              [=](uint32_t i) { return buffer->read<Command>(commands->transfers(), offset + i * stride); });
  commands->guardLast(buffer->lifetime.watch(), Role::Arguments);
}

template <class Command>
void recordCounted(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkBuffer counter,
                   VkDeviceSize counterOffset, uint32_t most, uint32_t stride) {
  recordIndirect<Command>(commands, buffer, offset, stride, [=]() -> Result<uint32_t> {
    return std::min(RL_TRY(counter->read<uint32_t>(commands->transfers(), counterOffset)), most);
  });
  commands->guardLast(counter->lifetime.watch(), Role::Arguments);
}

}  // namespace

void vkCmdBindVertexBuffers2(VkCommandBuffer commands, uint32_t first, uint32_t count,
                             const VkBuffer* buffers, const VkDeviceSize* offsets, const VkDeviceSize* sizes,
                             const VkDeviceSize* strides) {
  if (uint64_t{first} + count > draw::kMaxVertexBindings)
    return commands->fail(
        report(invalidInput("vertex buffers are bound past binding ", draw::kMaxVertexBindings - 1)));
  for (uint32_t i = 0; i < count; ++i) {
    draw::VertexBinding& binding = commands->state().changeDrawing().vertexInput.bindings[first + i];
    binding.buffer =
        buffers[i] ? buffers[i]->range(offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE) : MemoryRange{};
    if (strides) binding.stride = strides[i];
    commands->state().vertexLifetimes[first + i] = buffers[i] ? buffers[i]->lifetime.watch() : nullptr;
  }
}

void vkCmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                            const VkDeviceSize* offsets) {
  vkCmdBindVertexBuffers2(commands, first, count, buffers, offsets, nullptr, nullptr);
}

void vkCmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkIndexType type) {
  const uint32_t size = type == VK_INDEX_TYPE_UINT32 ? 4 : type == VK_INDEX_TYPE_UINT16 ? 2 : 1;
  commands->state().indices = {buffer->range(offset), size};
  commands->state().indexLifetime = buffer->lifetime.watch();
}

void vkCmdDraw(VkCommandBuffer commands, uint32_t count, uint32_t instances, uint32_t first,
               uint32_t firstInstance) {
  recordDirect(*commands, VkDrawIndirectCommand{count, instances, first, firstInstance});
}

void vkCmdDrawIndexed(VkCommandBuffer commands, uint32_t count, uint32_t instances, uint32_t first,
                      int32_t vertexOffset, uint32_t firstInstance) {
  recordDirect(*commands, VkDrawIndexedIndirectCommand{count, instances, first, vertexOffset, firstInstance});
}

void vkCmdDrawIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                       uint32_t stride) {
  recordIndirect<VkDrawIndirectCommand>(commands, buffer, offset, stride, exactly(count));
}

void vkCmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                              uint32_t stride) {
  recordIndirect<VkDrawIndexedIndirectCommand>(commands, buffer, offset, stride, exactly(count));
}

void vkCmdDrawIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkBuffer counter,
                            VkDeviceSize counterOffset, uint32_t most, uint32_t stride) {
  recordCounted<VkDrawIndirectCommand>(commands, buffer, offset, counter, counterOffset, most, stride);
}

void vkCmdDrawIndexedIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                   VkBuffer counter, VkDeviceSize counterOffset, uint32_t most,
                                   uint32_t stride) {
  recordCounted<VkDrawIndexedIndirectCommand>(commands, buffer, offset, counter, counterOffset, most, stride);
}

}  // namespace rl::vulkan
