#pragma once

#include <functional>
#include <memory_resource>
#include <type_traits>
#include <vector>

#include "device/device.h"
#include "vulkan/bound_state.h"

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

  // `command` returns nothing, or a Status whose error loses the device.
  template <class Command>
  void record(Command command) {
    if constexpr (std::is_void_v<std::invoke_result_t<Command>>) {
      commands_.emplace_back([command = std::move(command)] {
        command();
        return Status();
      });
    } else {
      commands_.emplace_back(std::move(command));
    }
  }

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

 private:
  // Covers a range of the commands.
  struct Label {
    std::string name;
    size_t begin;
    size_t end = SIZE_MAX;
  };

  Error labelled(Error error, size_t command) const;

  LogicalDevice& device_;
  std::pmr::monotonic_buffer_resource arena_{std::pmr::new_delete_resource()};
  std::vector<std::function<Status()>> commands_;
  std::vector<Label> labels_;
  BoundState state_;
  VkResult result_ = VK_SUCCESS;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkCommandBuffer, CommandBuffer);
