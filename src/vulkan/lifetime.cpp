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

bool checkIsLive(LogicalDevice& device, const Lifetime::Watch& object, Role role) {
  constexpr const char* kRoles[] = {"the pipeline of a launch or a draw",
                                    "a vertex buffer of a draw",
                                    "the index buffer of a draw",
                                    "the buffer of an indirect command",
                                    "an attachment",
                                    "the source of a transfer",
                                    "the target of a transfer"};
  if (!object || !object->hasEnded()) return true;
  const char* fate = role == Role::Pipeline ? " was destroyed" : " was destroyed, or its memory was freed";
  device.backEnd().debugging->submit("destroyed-resource", uint32_t(role),
                                     std::string(kRoles[size_t(role)]) + fate);
  return false;
}

void keepForRunningWork(VkDevice device, const std::shared_ptr<void>& object) {
  device->forEachQueue([&](Queue& queue) { queue.keepWhileWorking(object); });
}

}  // namespace rl::vulkan
