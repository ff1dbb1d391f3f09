// How the loader and applications find the driver's functions.
#include <array>
#include <string_view>
#include <type_traits>

#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/instance.h"

namespace rl::vulkan {
namespace {

// A command that cannot be recorded makes vkEndCommandBuffer fail.
template <class First, class... Others>
void rememberFailure(VkResult result, First first, Others...) {
  if constexpr (std::is_same_v<First, VkCommandBuffer>) first->fail(result);
}

// Every function that destroys an object of a device has these parameters.
template <class Object>
void forgetDestroyed(VkDevice device, Object* object, const VkAllocationCallbacks*) {
  device->annotations().forgetObject(object);
}

void forgetDestroyed(auto...) {}

// Keeps exceptions from reaching the application.
template <auto function>
struct Guarded;

template <class Return, class... Arguments, Return (*function)(Arguments...)>
struct Guarded<function> {
  static Return call(Arguments... arguments) {
    try {
      forgetDestroyed(arguments...);
      return function(arguments...);
    } catch (const std::exception& exception) {
      const VkResult result = report(exception);
      rememberFailure(result, arguments...);
      if constexpr (std::is_same_v<Return, VkResult>)
        return result;
      else
        return Return();
    }
  }
};

template <class Function>
PFN_vkVoidFunction erased(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

// What a function's first parameter belongs to.
enum class Level { Global, Instance, PhysicalDevice, Device };

struct EntryPoint {
  std::string_view name;
  PFN_vkVoidFunction function;
  Level level;
  uint32_t version;
  std::array<std::string_view, 2> extensions;  // needs those that are not empty
};

const EntryPoint kEntryPoints[] = {
#include "generated/entry_points.inc"
};

template <class Predicate>
PFN_vkVoidFunction findEntryPoint(std::string_view name, Predicate isVisible) {
  for (const EntryPoint& entry : kEntryPoints)
    if (entry.name == name && isVisible(entry)) return entry.function;
  return nullptr;
}

template <class Predicate>
bool isEnabled(const EntryPoint& entry, const Instance& instance, Predicate hasExtension) {
  return entry.version <= instance.apiVersion() &&
         std::ranges::all_of(entry.extensions, [&](std::string_view name) {
           return name.empty() || instance.extensions().contains(name) || hasExtension(name);
         });
}

// An instance offers the commands of every extension that its devices could enable.
bool isEnabled(const EntryPoint& entry, const Instance& instance) {
  return isEnabled(entry, instance, [](std::string_view name) { return lists(kDeviceExtensions, name); });
}

}  // namespace

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  return findEntryPoint(name, [&](const EntryPoint& entry) {
    return entry.level == Level::Global || entry.name == "vkGetInstanceProcAddr" ||
           (instance && isEnabled(entry, *instance));
  });
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char* name) {
  auto hasExtension = [&](std::string_view extension) { return device->extensions().contains(extension); };
  return findEntryPoint(name, [&](const EntryPoint& entry) {
    return entry.level == Level::Device && isEnabled(entry, device->instance(), hasExtension);
  });
}

#pragma GCC visibility push(default)

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  // From version 5 on, the loader checks the API version that an application asks for.
  constexpr uint32_t kInterfaceVersion = 5;
  if (*version < kInterfaceVersion) return VK_ERROR_INCOMPATIBLE_DRIVER;
  *version = kInterfaceVersion;
  return VK_SUCCESS;
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  return vkGetInstanceProcAddr(instance, name);
}

extern "C" PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return findEntryPoint(name, [&](const EntryPoint& entry) {
    return entry.level == Level::PhysicalDevice && isEnabled(entry, *instance);
  });
}

#pragma GCC visibility pop

}  // namespace rl::vulkan
