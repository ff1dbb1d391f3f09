#include "vulkan/messengers.h"

#include "vulkan/errors.h"
#include "vulkan/instance.h"

struct VkDebugUtilsMessengerEXT_T {
  VkDebugUtilsMessengerCreateInfoEXT info;
};

namespace rl::vulkan {

void Messengers::add(VkDebugUtilsMessengerEXT messenger) {
  std::scoped_lock lock(mutex_);
  messengers_.push_back(messenger);
}

void Messengers::remove(VkDebugUtilsMessengerEXT messenger) {
  std::scoped_lock lock(mutex_);
  std::erase(messengers_, messenger);
}

// A callback may not call Vulkan, so it cannot come back for the lock.
void Messengers::send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                      const VkDebugUtilsMessengerCallbackDataEXT& data) const {
  std::scoped_lock lock(mutex_);
  for (VkDebugUtilsMessengerEXT messenger : messengers_)
    if (const auto& info = messenger->info; (info.messageSeverity & severity) && (info.messageType & types))
      info.pfnUserCallback(severity, types, &data, info.pUserData);
}

void Messengers::send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                      const std::string& text) const {
  send(severity, types,
       {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
        .pMessageIdName = "Raylathe",
        .pMessage = text.c_str()});
}

VkResult Messengers::report(const Error& error, VkResult otherwise) const {
  send(VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
       error.message);
  return vulkan::report(error, otherwise);
}

VkResult vkCreateDebugUtilsMessengerEXT(VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT* info,
                                        const VkAllocationCallbacks*, VkDebugUtilsMessengerEXT* handle) {
  auto messenger = std::make_unique<VkDebugUtilsMessengerEXT_T>(*info);
  instance->messengers().add(messenger.get());
  *handle = messenger.release();
  return VK_SUCCESS;
}

void vkDestroyDebugUtilsMessengerEXT(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                     const VkAllocationCallbacks*) {
  instance->messengers().remove(messenger);
  delete messenger;
}

void vkSubmitDebugUtilsMessageEXT(VkInstance instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                  VkDebugUtilsMessageTypeFlagsEXT types,
                                  const VkDebugUtilsMessengerCallbackDataEXT* data) {
  instance->messengers().send(severity, types, *data);
}

}  // namespace rl::vulkan
