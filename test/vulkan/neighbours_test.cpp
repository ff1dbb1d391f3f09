// The driver beside other drivers and other copies of LLVM.
#include <dlfcn.h>
#include <sys/utsname.h>

#include <filesystem>

#include "vulkan/workloads.h"

namespace rl::test {
namespace {

using Neighbours = OnTheCpu;

std::vector<std::string> namesOfDevices(const std::string& manifests) {
  const Setting drivers("VK_DRIVER_FILES", manifests);
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance;
  CHECK_VK(vkCreateInstance(&info, nullptr, &instance));
  std::array<VkPhysicalDevice, 4> devices;
  uint32_t count = devices.size();
  CHECK_VK(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  std::vector<std::string> names;
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    names.emplace_back(properties.deviceName);
  }
  vkDestroyInstance(instance, nullptr);
  return names;
}

TEST_F(Neighbours, AGpuIsListedFirstWhicheverDriverIsFoundFirst) {
  for (const char* manifests : {DRIVER_MANIFEST ":" FAKE_GPU_MANIFEST, FAKE_GPU_MANIFEST ":" DRIVER_MANIFEST})
    EXPECT_THAT(namesOfDevices(manifests), ElementsAre("Fake GPU", testing::StartsWith("Raylathe")));
}

// The order of loading matters, so `action` runs in a process that has loaded no driver.
void expectInAFreshProcess(const std::function<bool()>& action) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(!action() || testing::Test::HasFailure()), testing::ExitedWithCode(0), "");
}

// Its symbols are global, as if the program were linked with it. Of all versions, ours has the most in
// common.
TEST(AnotherLlvm, MayComeBeforeTheDriverOrAfterIt) {
  auto loadAndUse = [] {
    void* library = dlopen(SHARED_LLVM, RTLD_NOW | RTLD_GLOBAL);
    if (!library) return false;
    reinterpret_cast<void (*)()>(dlsym(library, "LLVMInitializeX86TargetInfo"))();
    return reinterpret_cast<void* (*)(const char*)>(dlsym(library, "LLVMGetTargetFromName"))("x86-64") !=
           nullptr;
  };
  expectInAFreshProcess([&] { return loadAndUse() && compilesAndRuns(Tracing()) && loadAndUse(); });
  expectInAFreshProcess(
      [&] { return compilesAndRuns(Counting()) && loadAndUse() && compilesAndRuns(Counting()); });
}

// The system's, or else the one that bench/compare installs. Empty if there is none.
std::string manifestOfLavapipe() {
  utsname system{};
  uname(&system);
  auto setting = [](const char* name) { return std::string(std::getenv(name) ? std::getenv(name) : ""); };
  const std::string cache =
      setting("XDG_CACHE_HOME").empty() ? setting("HOME") + "/.cache" : setting("XDG_CACHE_HOME");
  for (const std::string& prefix : {std::string("/usr"), cache + "/raylathe/peers"})
    if (std::string path = prefix + "/share/vulkan/icd.d/lvp_icd." + system.machine + ".json";
        std::filesystem::exists(path))
      return path;
  return "";
}

TEST(Lavapipe, CompilesAndRunsBesideTheDriver) {
  const std::string lavapipe = manifestOfLavapipe();
  if (lavapipe.empty()) GTEST_SKIP() << "lavapipe is not installed";
  const Setting noCache("MESA_SHADER_CACHE_DISABLE", "true");
  expectInAFreshProcess([&] {
    Counting theirs(lavapipe), ours;
    return compilesAndRuns(theirs) && compilesAndRuns(ours) && compilesAndRuns(theirs) &&
           namesOfDevices(lavapipe + ":" DRIVER_MANIFEST).size() == 2;
  });
}

}  // namespace
}  // namespace rl::test
