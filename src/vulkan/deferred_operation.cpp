#include "vulkan/deferred_operation.h"

#include <atomic>

#include "vulkan/errors.h"

// One joining thread is enough, as builds and compilations spread over the device's own workers.
struct VkDeferredOperationKHR_T {
  std::function<VkResult()> work;
  std::atomic<bool> isUnclaimed = false;
  std::atomic<VkResult> result = VK_SUCCESS;
};

namespace rl::vulkan {

VkResult runOrDefer(VkDeferredOperationKHR operation, std::function<VkResult()> work) {
  if (!operation) return work();
  operation->work = std::move(work);
  operation->result = VK_NOT_READY;
  operation->isUnclaimed = true;
  return VK_OPERATION_DEFERRED_KHR;
}

VkResult vkCreateDeferredOperationKHR(VkDevice, const VkAllocationCallbacks*,
                                      VkDeferredOperationKHR* operation) {
  return create(operation);
}

void vkDestroyDeferredOperationKHR(VkDevice, VkDeferredOperationKHR operation, const VkAllocationCallbacks*) {
  delete operation;
}

uint32_t vkGetDeferredOperationMaxConcurrencyKHR(VkDevice, VkDeferredOperationKHR operation) {
  return operation->result == VK_NOT_READY;
}

VkResult vkGetDeferredOperationResultKHR(VkDevice, VkDeferredOperationKHR operation) {
  return operation->result;
}

VkResult vkDeferredOperationJoinKHR(VkDevice, VkDeferredOperationKHR operation) {
  if (!operation->isUnclaimed.exchange(false))
    return operation->result == VK_NOT_READY ? VK_THREAD_DONE_KHR : VK_SUCCESS;
  try {
    operation->result = operation->work();
  } catch (const std::exception& exception) {
    operation->result = report(exception);
  }
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
