// In checking mode, tells descriptors and commands when what they name is gone.
#pragma once

#include <atomic>
#include <memory>

#include "vulkan/object.h"

namespace rl::vulkan {

class LogicalDevice;

// A member of memory, a resource, a view or a pipeline. It ends with its object, or with the one that this
// lies in.
class Lifetime {
 public:
  struct State {
    bool hasEnded() const { return isOver || (outer && outer->hasEnded()); }

    const std::atomic<uint64_t>& endings;  // of all the device's lifetimes
    std::shared_ptr<const State> outer;
    std::atomic<bool> isOver = false;
  };
  using Watch = std::shared_ptr<const State>;

  Lifetime() = default;
  explicit Lifetime(VkDevice device, Watch outer = nullptr);

  // Null outside checking mode.
  const Watch& watch() const { return watch_; }

 private:
  Watch watch_;
  std::shared_ptr<void> end_;
};

// What an object is to a command.
enum class Role { Pipeline, VertexBuffer, IndexBuffer, Arguments, Attachment, Source, Target };

// Reports the object if it is gone. True for a null one.
bool checkIsLive(LogicalDevice& device, const Lifetime::Watch& object, Role role);

void keepForRunningWork(VkDevice device, const std::shared_ptr<void>& object);

// In checking mode the object's lifetime ends now, and its bytes stay until the work that is running has
// ended.
template <class Object>
void destroy(VkDevice device, Object* handle) {
  std::unique_ptr<Object> object(handle);
  if (!object || !object->lifetime.watch()) return;
  object->lifetime = {};
  keepForRunningWork(device, std::move(object));
}

}  // namespace rl::vulkan
