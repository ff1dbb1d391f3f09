// Writes the manual's page of extensions and features from the driver's answers.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "vulkan/gpu.h"
#include "vulkan/offer.h"

namespace rl::test {
namespace {

void writeNames(std::ostream& page, const std::vector<std::string_view>& names) {
  for (const std::string_view& name : names) page << (&name == names.data() ? " `" : ", `") << name << '`';
  page << " |";
}

std::string pageFor(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  std::ostringstream page;
  page << "# Vulkan extensions and features\n\nWhat [the driver](vulkan.md) reports on the CPU, as a Vulkan "
       << VK_API_VERSION_MAJOR(properties.apiVersion) << '.' << VK_API_VERSION_MINOR(properties.apiVersion)
       << " device. A test holds this page to the driver, and writes it anew with:\n\n"
          "    RAYLATHE_UPDATE_DOCS=1 build/test/vulkan-test --gtest_filter='Manual.*'\n\n"
          "## Device extensions\n\n| Extension | Revision |\n| --- | --- |\n";
  for (const VkExtensionProperties& extension : extensionsOf(device))
    page << "| `" << extension.extensionName << "` | " << extension.specVersion << " |\n";
  page << "\n## Features\n\n| `VkPhysicalDevice`... | Supported | Not supported |\n| --- | --- | --- |\n";
  const Features features(device);
  for (const Features::Group& group : features.groups()) {
    page << "| `" << group.name.substr(std::strlen("VkPhysicalDevice")) << "` |";
    writeNames(page, group.supported);
    writeNames(page, group.unsupported);
    page << '\n';
  }
  return page.str();
}

using Manual = Gpu;

TEST_F(Manual, ListsTheExtensionsAndFeaturesThatTheDriverReports) {
  if (isDiscrete()) GTEST_SKIP() << "the page is about the CPU";
  const std::string expected = pageFor(physical);
  if (std::getenv("RAYLATHE_UPDATE_DOCS")) std::ofstream(FEATURES_PAGE) << expected;
  std::ostringstream page;
  page << std::ifstream(FEATURES_PAGE).rdbuf();
  EXPECT_EQ(page.str(), expected) << "run this test with RAYLATHE_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace rl::test
