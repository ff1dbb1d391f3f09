#pragma once

#include <set>
#include <string>
#include <string_view>

#include "support/result.h"
#include "vulkan/object.h"

namespace rl::vulkan {

using ExtensionSet = std::set<std::string, std::less<>>;

inline bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& entry) { return entry.extensionName == name; });
}

// The extensions that an instance's or a device's creation asks for.
template <class CreateInfo>
Result<ExtensionSet> enableExtensions(const CreateInfo& info,
                                      std::span<const VkExtensionProperties> offered) {
  const std::span names(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  for (const char* name : names)
    if (!lists(offered, name)) return unsupported("the extension ", name, " is not supported");
  return ExtensionSet(names.begin(), names.end());
}

}  // namespace rl::vulkan
