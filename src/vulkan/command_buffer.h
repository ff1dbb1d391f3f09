#pragma once

#include <functional>
#include <memory_resource>
#include <type_traits>
#include <vector>

#include "device/device.h"
#include "vulkan/bound_state.h"
#include "vulkan/execution.h"

namespace rl::vulkan {

class LogicalDevice;

// A list of closures. Bound state is resolved while recording; the contents of memory and of descriptor sets
// are read only when a command executes. Executing queues work on the device, so a command that shows
// progress to the host first waits for that work.
class CommandBuffer : Dispatchable {
 public:
  explicit CommandBuffer(LogicalDevice& device) : device_(device) {}

  LogicalDevice& device() const { return device_; }
  Device& backEnd() const;
  Transfers& transfers() const { return backEnd().transfers(); }
  BoundState& state() { return state_; }

  // `command` may take the Execution. It returns nothing, or a Status whose error loses the device.
  template <class Command>
  void record(Command command) {
    if constexpr (!std::is_invocable_v<Command, Execution&>) {
      record([command = std::move(command)](Execution&) { return command(); });
    } else if constexpr (std::is_void_v<std::invoke_result_t<Command, Execution&>>) {
      commands_.emplace_back([command = std::move(command)](Execution& execution) {
        command(execution);
        return Status();
      });
    } else {
      commands_.emplace_back(std::move(command));
    }
  }

  // An error names the pipeline.
  template <class Command>
  void recordFor(VkPipeline pipeline, Command command) {
    record([this, pipeline, command = std::move(command)](Execution& execution) -> Status {
      const Status status = command(execution);
      return status ? status : named(status.error(), pipeline);
    });
  }

  // In checking mode, the command that was recorded last is reported and skipped if the object is gone by
  // then.
  void guardLast(const Lifetime::Watch& object, Role role);

  // A copy that lives until the next reset.
  template <class T>
  std::span<const T> keep(std::span<const T> items) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* copy = std::pmr::polymorphic_allocator<T>(&arena_).allocate(items.size());
    return {copy, std::uninitialized_copy(items.begin(), items.end(), copy)};
  }

  // An error names the labels that were open when its command was recorded.
  void beginLabel(const char* name) { labels_.push_back({name, commands_.size()}); }
  void endLabel();

  void fail(VkResult result) { result_ = result; }
  VkResult result() const { return result_; }

  void reset();
  Status execute() const;
  Status execute(Execution& execution) const;

 private:
  // Covers a range of the commands.
  struct Label {
    std::string name;
    size_t begin;
    size_t end = SIZE_MAX;
  };

  Error named(Error error, VkPipeline pipeline) const;
  Error labelled(Error error, size_t command) const;

  LogicalDevice& device_;
  std::pmr::monotonic_buffer_resource arena_{std::pmr::new_delete_resource()};
  std::vector<std::function<Status(Execution&)>> commands_;
  std::vector<Label> labels_;
  BoundState state_;
  VkResult result_ = VK_SUCCESS;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkCommandBuffer, CommandBuffer);
