// The library, the instance and what the device says of itself.
#include <cstdio>
#include <fstream>
#include <map>
#include <regex>

#include "vulkan/gpu.h"
#include "vulkan/offer.h"

namespace rl::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string outputOf(const char* command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are constants.
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command, "r"), pclose);
  std::string output;
  for (int c; (c = std::fgetc(pipe.get())) != EOF;) output += char(c);
  return output;
}

TEST(Library, ExportsOnlyTheLoadersEntryPoints) {
  EXPECT_EQ(outputOf("nm --dynamic --defined-only --format=just-symbols '" DRIVER_LIBRARY "'"),
            "vk_icdGetInstanceProcAddr\nvk_icdGetPhysicalDeviceProcAddr\nvk_"
            "icdNegotiateLoaderICDInterfaceVersion\n");
}

TEST(Library, NeedsNeitherASharedLlvmNorX) {
  EXPECT_THAT(outputOf("readelf --dynamic '" DRIVER_LIBRARY "'"),
              testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libLLVM")), Not(HasSubstr("libz3")),
                             Not(HasSubstr("libxcb")), Not(HasSubstr("libX"))));
}

class Device : public Gpu {
 protected:
  VkResult createBare(VkDevice& bare, const void* next = nullptr,
                      const VkPhysicalDeviceFeatures* features = nullptr) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = next,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .pEnabledFeatures = features};
    return vkCreateDevice(physical, &info, nullptr, &bare);
  }
};

TEST_F(Device, DescribesItselfAlikeInOldAndNewStructures) {
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties core11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                            &subgroups};
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, &core11};
  driver.conformanceVersion = {9, 9, 9, 9};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  vkGetPhysicalDeviceProperties2(physical, &all);
  const char* target = std::getenv("RAYLATHE_TARGET");
  const bool isGpu = target && std::string_view(target) == "ptx";
  EXPECT_EQ(all.properties.deviceType,
            isGpu ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU : VK_PHYSICAL_DEVICE_TYPE_CPU);
  EXPECT_EQ(VK_API_VERSION_MINOR(all.properties.apiVersion), 3u);
  EXPECT_STREQ(driver.driverName, "Raylathe");
  EXPECT_EQ(std::bit_cast<uint32_t>(driver.conformanceVersion), 0u);
  EXPECT_THAT(core11.driverUUID, Not(Each(0)));
  EXPECT_EQ(subgroups.subgroupSize, subgroupSize());
  EXPECT_EQ(subgroups.supportedOperations, core11.subgroupSupportedOperations);
  EXPECT_EQ(subgroups.supportedStages, core11.subgroupSupportedStages);
}

TEST_F(Device, EnumeratesAsMuchAsFits) {
  VkExtensionProperties extensions[3]{};
  uint32_t count = 2;
  EXPECT_EQ(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions), VK_INCOMPLETE);
  EXPECT_EQ(count, 2u);
  EXPECT_STRNE(extensions[1].extensionName, "");
  EXPECT_STREQ(extensions[2].extensionName, "");
}

// The commands of devices, queues and command buffers in Vulkan's header, by their version or extension.
std::map<std::string, std::vector<std::string>> declaredCommands() {
  std::map<std::string, std::vector<std::string>> commands;
  std::ifstream header(VULKAN_HEADER);
  const std::regex section("#define (VK_VERSION_._.|VK_[A-Z]+_[a-z0-9][a-z0-9_]*) 1");
  std::string owner;
  for (std::string line; std::getline(header, line);) {
    if (std::smatch match; std::regex_match(line, match, section)) owner = match[1];
    if (!line.starts_with("VKAPI_ATTR")) continue;
    const size_t start = line.rfind(' ') + 1;
    std::string type;
    header >> type;
    if (type == "VkDevice" || type == "VkQueue" || type == "VkCommandBuffer")
      commands[owner].push_back(line.substr(start, line.size() - start - 1));
  }
  return commands;
}

TEST_F(Device, HasEveryCommandOfItsVersionAndExtensions) {
  auto commands = declaredCommands();
  auto check = [&](const std::string& owner) {
    for (const std::string& name : commands[owner])
      EXPECT_NE(vkGetDeviceProcAddr(device, name.c_str()), nullptr) << name;
    return commands[owner].size();
  };
  EXPECT_EQ(
      check("VK_VERSION_1_0") + check("VK_VERSION_1_1") + check("VK_VERSION_1_2") + check("VK_VERSION_1_3"),
      186u);
  size_t inExtensions = 0;
  for (const VkExtensionProperties& extension : extensionsOf(physical))
    inExtensions += check(extension.extensionName);
  EXPECT_GT(inExtensions, 60u);
}

TEST_F(Device, HidesWhatIsNotEnabled) {
  VkDevice bare;
  CHECK_VK(createBare(bare));
  for (const char* name :
       {"vkCmdTraceRaysKHR", "vkCmdTraceRaysIndirect2KHR", "vkWaitSemaphoresKHR", "vkQueueSubmit2KHR"}) {
    EXPECT_NE(vkGetDeviceProcAddr(device, name), nullptr) << name;
    EXPECT_EQ(vkGetDeviceProcAddr(bare, name), nullptr) << name;
  }
  for (const char* name : {"vkCmdDrawMeshTasksEXT", "vkGetPhysicalDeviceProperties"})
    EXPECT_EQ(vkGetDeviceProcAddr(device, name), nullptr) << name;
  vkDestroyDevice(bare, nullptr);
}

TEST_F(Device, RefusesAndNamesAnUnsupportedFeature) {
  auto refusal = [&](const void* next, const VkPhysicalDeviceFeatures* features) {
    VkDevice bare;
    return printedBy([&] { EXPECT_EQ(createBare(bare, next, features), VK_ERROR_FEATURE_NOT_PRESENT); });
  };
  const VkPhysicalDeviceFeatures core{.geometryShader = VK_TRUE};
  EXPECT_THAT(refusal(nullptr, &core), IsOneErrorAbout("geometryShader"));
  const VkPhysicalDeviceVulkan12Features chained{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderOutputLayer = VK_TRUE};
  EXPECT_THAT(refusal(&chained, nullptr), IsOneErrorAbout("shaderOutputLayer"));
}

TEST_F(Device, RefusesABadSetting) {
  const Setting target("RAYLATHE_TARGET", "abacus");
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance other;
  EXPECT_THAT(printedBy([&] { EXPECT_LT(vkCreateInstance(&info, nullptr, &other), 0); }),
              IsOneErrorAbout("abacus"));
}

TEST_F(Device, RunsOutOfMemoryGracefully) {
  tolerate("VUID-vkAllocateMemory-pAllocateInfo-01713");
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, uint64_t{1} << 60};
  VkDeviceMemory memory;
  EXPECT_EQ(vkAllocateMemory(device, &info, nullptr, &memory), VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

TEST_F(Device, AnImagePastTheLargestSizeIsOutOfDeviceMemory) {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                               .extent = {16384, 16384, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  tolerate("UNASSIGNED-CoreValidation-Image-InvalidFormatLimitsViolation");
  VkImage huge;
  EXPECT_THAT(printedBy([&] {
                EXPECT_EQ(vkCreateImage(device, &info, nullptr, &huge), VK_ERROR_OUT_OF_DEVICE_MEMORY);
              }),
              IsOneErrorAbout("the limit is 2147483648"));
}

TEST_F(Device, HasTheFormatsThatVulkanRequiresOfStorageAndOfBuilds) {
  auto featuresOf = [&](VkFormat format) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(physical, format, &properties);
    return properties;
  };
  for (VkFormat format : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SINT, VK_FORMAT_R16G16B16A16_SFLOAT,
                          VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT,
                          // shaderStorageImageExtendedFormats
                          VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_A2B10G10R10_UINT_PACK32,
                          VK_FORMAT_R8_SNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16_SFLOAT})
    EXPECT_TRUE(featuresOf(format).optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) << format;
  for (VkFormat format :
       {VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R16G16_SFLOAT,
        VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16B16A16_SNORM})
    EXPECT_TRUE(featuresOf(format).bufferFeatures &
                VK_FORMAT_FEATURE_ACCELERATION_STRUCTURE_VERTEX_BUFFER_BIT_KHR)
        << format;
  EXPECT_EQ(featuresOf(VK_FORMAT_UNDEFINED).bufferFeatures, 0u);
}

TEST_F(Device, HasWhatProgramsThatNeverDrawTakeForGranted) {
  // Amber checks its default colour buffer even for a compute pipeline.
  VkFormatProperties colour;
  vkGetPhysicalDeviceFormatProperties(physical, VK_FORMAT_B8G8R8A8_UNORM, &colour);
  EXPECT_TRUE(colour.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT);
  VkImageFormatProperties limits;
  EXPECT_EQ(vkGetPhysicalDeviceImageFormatProperties(physical, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_TYPE_2D,
                                                     VK_IMAGE_TILING_OPTIMAL,
                                                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 0, &limits),
            VK_SUCCESS);

  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1,
                                             VK_SHADER_STAGE_FRAGMENT_BIT};
  const VkDescriptorSetLayoutCreateInfo layout{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                               0, 1, &binding};
  EXPECT_NE(make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, layout), nullptr);
}

TEST_F(Device, AGpuRefusesToDraw) {
  if (!isDiscrete()) GTEST_SKIP() << "the CPU draws";
  const VkSubpassDescription subpass{};
  const VkRenderPassCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .subpassCount = 1, .pSubpasses = &subpass};
  VkRenderPass pass;
  EXPECT_THAT(printedBy([&] { EXPECT_LT(vkCreateRenderPass(device, &info, nullptr, &pass), 0); }),
              IsOneErrorAbout("render passes"));
}

}  // namespace
}  // namespace rl::test
