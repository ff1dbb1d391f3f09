// Handles, and the calling conventions that all of Vulkan shares.
#pragma once

#include <vulkan/vk_icd.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <utility>

#include "generated/api.h"

// Vulkan declares each handle as a pointer to a structure that it leaves undefined. Defining that structure
// makes the handle a plain pointer to our object.
#define RL_DEFINE_HANDLE(Handle, Class)         \
  struct Handle##_T final : rl::vulkan::Class { \
    using Class::Class;                         \
  }

namespace rl::vulkan {

// The first base of every object that the loader dispatches on. Such an object has no virtual function.
struct Dispatchable {
  VK_LOADER_DATA loaderData{ICD_LOADER_MAGIC};
};

template <class Object, class... Arguments>
VkResult create(Object** handle, Arguments&&... arguments) {
  *handle = new Object(std::forward<Arguments>(arguments)...);
  return VK_SUCCESS;
}

// The structure of the given type that extends `base`, or null.
template <class Extension, class Base>
Extension* findExtension(const Base& base, VkStructureType type) {
  void* first = const_cast<void*>(base.pNext);
  auto* next = static_cast<VkBaseOutStructure*>(first);
  while (next && next->sType != type) next = next->pNext;
  return reinterpret_cast<Extension*>(next);
}

// Gives the count if `out` is null, and otherwise as many items as fit.
template <class Items, class Out, class Assign>
VkResult enumerate(const Items& items, uint32_t* count, Out* out, Assign assign) {
  const uint32_t total = std::size(items);
  *count = out ? std::min(*count, total) : total;
  for (uint32_t i = 0; out && i < *count; ++i) assign(out[i], items[i]);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

template <class Items, class Out>
VkResult enumerate(const Items& items, uint32_t* count, Out* out) {
  return enumerate(items, count, out, [](Out& to, const Out& from) { to = from; });
}

}  // namespace rl::vulkan
