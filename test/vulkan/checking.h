// A fixture's twin in checking mode.
#pragma once

#include "vulkan/gpu.h"

namespace rl::test {

class CheckingMode {
  Setting setting_{"RAYLATHE_CHECK", "1"};
};

template <class Fixture>
class Checked : CheckingMode, public Fixture {
 protected:
  using Reports = std::vector<std::string>;

  Checked() {
    this->tolerate("Raylathe");
    this->listen(VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                 VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, hear, &heard_);
  }

  ~Checked() override {
    EXPECT_THAT(heard_, testing::IsEmpty());
    this->stopListening();
  }

  // What VK_EXT_debug_utils is told, which must be what standard error is. Any other report fails the test.
  Reports reportsOf(const std::function<void()>& action) {
    const std::string printed = printedBy(action);
    std::string told;
    for (const std::string& report : heard_) told += report + "\n";
    EXPECT_EQ(printed, told);
    return std::exchange(heard_, {});
  }

 private:
  static VkBool32 hear(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                       const VkDebugUtilsMessengerCallbackDataEXT* data, void* heard) {
    if (data->pMessageIdName == std::string_view("Raylathe"))
      static_cast<Reports*>(heard)->emplace_back(data->pMessage);
    return VK_FALSE;
  }

  Reports heard_;
};

// Both are regular expressions.
inline auto isReport(const std::string& start, const std::string& message) {
  return testing::MatchesRegex("raylathe: error: " + start + ": .*" + message + ".*");
}

}  // namespace rl::test
