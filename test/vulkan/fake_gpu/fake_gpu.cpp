// A driver with one integrated GPU that can only be listed.
#include <vulkan/vk_icd.h>

#include <cstdlib>
#include <map>
#include <string_view>

namespace {

VkResult createInstance(const VkInstanceCreateInfo*, const VkAllocationCallbacks*, VkInstance* instance) {
  // The second is the physical device.
  *instance = reinterpret_cast<VkInstance>(new VK_LOADER_DATA[]{{ICD_LOADER_MAGIC}, {ICD_LOADER_MAGIC}});
  return VK_SUCCESS;
}

void destroyInstance(VkInstance instance, const VkAllocationCallbacks*) {
  delete[] reinterpret_cast<VK_LOADER_DATA*>(instance);
}

VkResult enumerateDevices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  *count = 1;
  if (devices) *devices = reinterpret_cast<VkPhysicalDevice>(reinterpret_cast<VK_LOADER_DATA*>(instance) + 1);
  return VK_SUCCESS;
}

void getProperties(VkPhysicalDevice, VkPhysicalDeviceProperties* properties) {
  *properties = {.apiVersion = VK_API_VERSION_1_0,
                 .deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                 .deviceName = "Fake GPU"};
}

VkResult enumerateInstanceExtensions(const char*, uint32_t* count, VkExtensionProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

VkResult enumerateDeviceExtensions(VkPhysicalDevice, const char*, uint32_t* count, VkExtensionProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  *version = 2;
  return VK_SUCCESS;
}

// The loader demands other functions too, but does not call them.
extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance, const char* name) {
  auto erased = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  const std::map<std::string_view, PFN_vkVoidFunction> functions{
      {"vkCreateInstance", erased(createInstance)},
      {"vkDestroyInstance", erased(destroyInstance)},
      {"vkEnumerateDeviceExtensionProperties", erased(enumerateDeviceExtensions)},
      {"vkEnumerateInstanceExtensionProperties", erased(enumerateInstanceExtensions)},
      {"vkEnumeratePhysicalDevices", erased(enumerateDevices)},
      {"vkGetPhysicalDeviceProperties", erased(getProperties)}};
  return functions.contains(name) ? functions.at(name) : std::abort;
}

#pragma GCC visibility pop
