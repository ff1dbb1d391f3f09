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
}

auto exactly(uint32_t count) {
  return [=] { return Result<uint32_t>(count); };
}

template <class Command>
void recordDirect(CommandBuffer& commands, const Command& command) {
  recordDraws(commands, exactly(1), [=](uint32_t) { return Result<Command>(command); });
}

template <class Command>
auto commandsIn(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride) {
  return [=](uint32_t i) { return buffer->read<Command>(commands->transfers(), offset + i * stride); };
}

auto countIn(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t most) {
  return [=]() -> Result<uint32_t> {
    return std::min(RL_TRY(buffer->read<uint32_t>(commands->transfers(), offset)), most);
  };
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
  }
}

void vkCmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                            const VkDeviceSize* offsets) {
  vkCmdBindVertexBuffers2(commands, first, count, buffers, offsets, nullptr, nullptr);
}

void vkCmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkIndexType type) {
  const uint32_t size = type == VK_INDEX_TYPE_UINT32 ? 4 : type == VK_INDEX_TYPE_UINT16 ? 2 : 1;
  commands->state().indices = {buffer->range(offset), size};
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
  recordDraws(*commands, exactly(count), commandsIn<VkDrawIndirectCommand>(commands, buffer, offset, stride));
}

void vkCmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                              uint32_t stride) {
  recordDraws(*commands, exactly(count),
              commandsIn<VkDrawIndexedIndirectCommand>(commands, buffer, offset, stride));
}

void vkCmdDrawIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkBuffer counter,
                            VkDeviceSize counterOffset, uint32_t most, uint32_t stride) {
  recordDraws(*commands, countIn(commands, counter, counterOffset, most),
              commandsIn<VkDrawIndirectCommand>(commands, buffer, offset, stride));
}

void vkCmdDrawIndexedIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                   VkBuffer counter, VkDeviceSize counterOffset, uint32_t most,
                                   uint32_t stride) {
  recordDraws(*commands, countIn(commands, counter, counterOffset, most),
              commandsIn<VkDrawIndexedIndirectCommand>(commands, buffer, offset, stride));
}

}  // namespace rl::vulkan
