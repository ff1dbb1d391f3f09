// In checking mode, tells descriptors when what they name is gone.
#pragma once

#include <atomic>
#include <memory>

#include "vulkan/object.h"

namespace rl::vulkan {

// A member of memory, a resource or a view. It ends with its object, or with the one that this lies in.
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

}  // namespace rl::vulkan
