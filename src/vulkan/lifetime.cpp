#include "vulkan/lifetime.h"

#include "debug/session.h"
#include "vulkan/device.h"

namespace rl::vulkan {

Lifetime::Lifetime(VkDevice device, Watch outer) {
  if (!debug::checkingOf(device->backEnd())) return;
  auto state = std::make_shared<State>(device->endedLifetimes(), std::move(outer));
  watch_ = state;
  end_.reset(device, [state](VkDevice owner) {
    state->isOver = true;
    ++owner->endedLifetimes();
  });
}

}  // namespace rl::vulkan
