#include "vulkan/gpu.h"

#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>

#include "vulkan/offer.h"

namespace rl::test {
namespace {

constexpr VkBufferUsageFlags kEveryBufferUsage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_MICROMAP_STORAGE_BIT_EXT |
    VK_BUFFER_USAGE_MICROMAP_BUILD_INPUT_READ_ONLY_BIT_EXT |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;

VkBool32 onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                   const VkDebugUtilsMessengerCallbackDataEXT* data, void* tolerated) {
  if (!std::ranges::count(*static_cast<std::vector<std::string>*>(tolerated), data->pMessageIdName))
    ADD_FAILURE() << data->pMessage;
  return VK_FALSE;
}

Words readSpirv(const std::string& name) {
  std::ifstream file(SHADER_FOLDER "/" + name + ".spv", std::ios::binary);
  Words words;
  for (uint32_t word; file.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);
  if (words.empty()) throw std::runtime_error("the shader " + name + " has not been built");
  return words;
}

VkBufferImageCopy wholeLevel(VkExtent3D extent, uint32_t level, uint32_t layers) {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, layers}, .imageExtent = extent};
}

}  // namespace

void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS) throw std::runtime_error(std::string(call) + " gave " + std::to_string(result));
}

std::string printedBy(const std::function<void()>& action) {
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(action());
  return testing::internal::GetCapturedStderr();
}

Setting::Setting(const char* name, const std::string& value) : name_(name) {
  if (const char* previous = std::getenv(name)) previous_ = previous;
  setenv(name, value.c_str(), 1);
}

Setting::~Setting() {
  if (previous_)
    setenv(name_, previous_->c_str(), 1);
  else
    unsetenv(name_);
}

Words sequence(uint32_t count, uint32_t first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

Gpu::Gpu(Validation validation, const std::string& manifest) {
  createInstance(validation, manifest);
  createDevice();
  commandPool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
                      {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
}

Gpu::~Gpu() {
  vkDeviceWaitIdle(device);
  for (; !owned_.empty(); owned_.pop_back()) owned_.back().second();
  vkDestroyDevice(device, nullptr);
  stopListening();
  vkDestroyInstance(instance, nullptr);
}

void Gpu::createInstance(Validation validation, const std::string& manifest) {
  setenv("VK_DRIVER_FILES", manifest.c_str(), 1);
  setenv("RAYLATHE_CACHE_DIR", "off", 1);
  setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const std::array extensions{
      "VK_EXT_debug_utils", "VK_EXT_headless_surface", "VK_KHR_get_surface_capabilities2",
      "VK_KHR_surface",     "VK_KHR_xcb_surface",      "VK_KHR_xlib_surface"};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  // The layer would otherwise keep a file in the user's home.
  const auto noCache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
  const VkValidationFeaturesEXT features{
      VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 0, nullptr, 1, &noCache};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  &features,
                                  0,
                                  &application,
                                  validation == Validation::On,
                                  &layer,
                                  extensions.size(),
                                  extensions.data()};
  CHECK_VK(vkCreateInstance(&info, nullptr, &instance));
  listen(VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
         VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, onMessage, &tolerated_);
  uint32_t count = 1;
  CHECK_VK(vkEnumeratePhysicalDevices(instance, &count, &physical));
}

void Gpu::createDevice() {
  const std::vector<VkExtensionProperties> extensions = extensionsOf(physical);
  std::vector<const char*> names(extensions.size());
  std::ranges::transform(extensions, names.begin(), &VkExtensionProperties::extensionName);
  const Features features(physical);
  // The layer wants families to be counted before they are used.
  uint32_t families;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &families, nullptr);
  const uint32_t queueCount = families > 1 ? queues.size() : 1;  // lavapipe has one queue in all
  const std::array<float, 2> priorities{};
  const VkDeviceQueueCreateInfo queueInfos[] = {
      {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, queueCount, priorities.data()},
      {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, kTransferFamily, 1, priorities.data()}};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                features.chain(),
                                0,
                                std::min(families, 2u),
                                queueInfos,
                                0,
                                nullptr,
                                uint32_t(names.size()),
                                names.data()};
  CHECK_VK(vkCreateDevice(physical, &info, nullptr, &device));
  for (uint32_t i = 0; i < queueCount; ++i) vkGetDeviceQueue(device, 0, i, &queues[i]);
}

void Gpu::tolerateLoss() {
  // The layer knows nothing of lost devices: it believes that their work is still pending.
  for (const char* id :
       {"VUID-vkDestroyBuffer-buffer-00922", "VUID-vkDestroyFence-fence-01120",
        "VUID-vkFreeMemory-memory-00677", "VUID-vkDestroySemaphore-semaphore-01137",
        "VUID-vkDestroyCommandPool-commandPool-00041", "VUID-vkDestroyPipeline-pipeline-00765",
        "VUID-vkDestroyDescriptorPool-descriptorPool-00303", "VUID-vkDestroyImage-image-01000",
        "VUID-vkDestroyQueryPool-queryPool-00793"})
    tolerate(id);
}

void Gpu::expectLoss(VkCommandBuffer commands, const char* cause) {
  tolerateLoss();
  EXPECT_THAT(printedBy([&] { EXPECT_EQ(wait(submit(commands)), VK_ERROR_DEVICE_LOST); }),
              IsOneErrorAbout(cause));
}

void Gpu::listen(VkDebugUtilsMessageSeverityFlagsEXT severities, VkDebugUtilsMessageTypeFlagsEXT types,
                 PFN_vkDebugUtilsMessengerCallbackEXT callback, void* data) {
  const VkDebugUtilsMessengerCreateInfoEXT info{
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, nullptr, 0, severities, types, callback, data};
  CHECK_VK(
      INSTANCE_EXT(vkCreateDebugUtilsMessengerEXT)(instance, &info, nullptr, &messengers_.emplace_back()));
}

void Gpu::stopListening() {
  INSTANCE_EXT(vkDestroyDebugUtilsMessengerEXT)(instance, messengers_.back(), nullptr);
  messengers_.pop_back();
}

void Gpu::destroy(const void* handle) {
  const auto entry = std::ranges::find(owned_, handle, [](const auto& owned) { return owned.first; });
  entry->second();
  owned_.erase(entry);
}

bool Gpu::isDiscrete() const {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

VkDeviceMemory Gpu::allocate(VkDeviceSize size, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  uint32_t type = 0;
  while (type < memory.memoryTypeCount && properties & ~memory.memoryTypes[type].propertyFlags) ++type;
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size, type});
}

// Buffers and images start inside their memory, so that every test also tests the offset.
std::pair<Buffer, VkMappedMemoryRange> Gpu::bufferIn(VkMemoryPropertyFlags properties, size_t size) {
  VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer,
                         {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, kEveryBufferUsage});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, handle, &needs);
  VkDeviceMemory memory = allocate(needs.alignment + needs.size, properties);
  CHECK_VK(vkBindBufferMemory(device, handle, memory, needs.alignment));
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, handle};
  return {{handle, vkGetBufferDeviceAddress(device, &info), nullptr, size},
          {.memory = memory, .offset = needs.alignment}};
}

Buffer Gpu::buffer(size_t size, uint8_t fill) {
  auto [result, place] = bufferIn(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, size);
  void* data;
  CHECK_VK(vkMapMemory(device, place.memory, place.offset, size, 0, &data));
  result.data = static_cast<std::byte*>(std::memset(data, fill, size));
  return result;
}

VkImage Gpu::image(VkFormat format, VkExtent3D extent, uint32_t levels, uint32_t layers) {
  const VkImageCreateFlags flags =
      layers % 6 == 0 && extent.width == extent.height ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0;
  return boundImage({VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, flags,
                     extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D, format, extent, levels, layers,
                     VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_TILING_OPTIMAL,
                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                         VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT});
}

VkImage Gpu::boundImage(const VkImageCreateInfo& info, VkImageAspectFlags aspects) {
  VkImage handle = make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, handle, &needs);
  VkDeviceMemory memory = allocate(needs.alignment + needs.size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  CHECK_VK(vkBindImageMemory(device, handle, memory, needs.alignment));
  makeGeneral(handle, aspects);
  return handle;
}

void Gpu::makeGeneral(VkImage image, VkImageAspectFlags aspects) {
  const VkImageMemoryBarrier change{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .image = image,
      .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
  run([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &change);
  });
}

VkImageView Gpu::view(VkImage image, VkFormat format, uint32_t level, uint32_t layer,
                      VkComponentMapping swizzle) {
  return make(vkCreateImageView, vkDestroyImageView,
              {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               nullptr,
               0,
               image,
               VK_IMAGE_VIEW_TYPE_2D,
               format,
               swizzle,
               {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, layer, 1}});
}

void Gpu::fill(VkImage image, const Buffer& texels, VkExtent3D extent, uint32_t layers) {
  const VkBufferImageCopy copy = wholeLevel(extent, 0, layers);
  run([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, texels.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
  });
}

Words Gpu::texelsOf(VkImage image, VkExtent3D extent, uint32_t level, uint32_t layers) {
  const Buffer texels = zeros(extent.width * extent.height * extent.depth * layers);
  const VkBufferImageCopy copy = wholeLevel(extent, level, layers);
  run([&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, texels.handle, 1, &copy);
  });
  return texels.read();
}

VkDescriptorSetLayout Gpu::setLayout(const std::vector<Binding>& bindings,
                                     VkDescriptorSetLayoutCreateFlags layoutFlags) {
  std::vector<VkDescriptorSetLayoutBinding> infos;
  std::vector<VkDescriptorBindingFlags> flags;
  for (const Binding& binding : bindings) {
    const VkShaderStageFlags stages = binding.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                          ? VK_SHADER_STAGE_FRAGMENT_BIT
                                          : VK_SHADER_STAGE_ALL;
    infos.push_back({binding.number, binding.type, binding.count, stages, binding.immutableSamplers});
    flags.push_back(binding.flags);
    if (binding.flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT)
      layoutFlags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
  }
  const uint32_t count = bindings.size();
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flagsInfo{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, count, flags.data()};
  return make(
      vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flagsInfo, layoutFlags, count, infos.data()});
}

VkDescriptorSet Gpu::allocateSet(VkDescriptorSetLayout layout, uint32_t variableCount) {
  constexpr uint32_t kPlenty = 1 << 20;
  std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, kPlenty},
                                          {VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, kPlenty}};
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, 16};
  for (int type = VK_DESCRIPTOR_TYPE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; ++type)
    sizes.push_back({VkDescriptorType(type), kPlenty});
  VkDescriptorPool pool =
      make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, &blocks,
            VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, 1, uint32_t(sizes.size()), sizes.data()});
  const VkDescriptorSetVariableDescriptorCountAllocateInfo counts{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1, &variableCount};
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &counts, pool, 1,
                                         &layout};
  VkDescriptorSet set;
  CHECK_VK(vkAllocateDescriptorSets(device, &info, &set));
  return set;
}

void Gpu::update(VkDescriptorSet set, VkWriteDescriptorSet write) {
  write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
  write.dstSet = set;
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

void Gpu::writeBuffers(VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                       const std::vector<VkDescriptorBufferInfo>& buffers, uint32_t element) {
  update(set, {.dstBinding = binding,
               .dstArrayElement = element,
               .descriptorCount = uint32_t(buffers.size()),
               .descriptorType = type,
               .pBufferInfo = buffers.data()});
}

VkPipelineLayout Gpu::pipelineLayout(const std::vector<VkDescriptorSetLayout>& sets) {
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, sizeof(Arguments)};
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, uint32_t(sets.size()), sets.data(),
               1, &constants});
}

VkShaderModule Gpu::module(const Words& spirv) {
  return make(vkCreateShaderModule, vkDestroyShaderModule,
              {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, spirv.size() * sizeof(uint32_t),
               spirv.data()});
}

VkPipelineShaderStageCreateInfo Gpu::stage(const std::string& file, const VkSpecializationInfo* constants) {
  const std::map<std::string, VkShaderStageFlagBits> stages{
      {".vert", VK_SHADER_STAGE_VERTEX_BIT},           {".frag", VK_SHADER_STAGE_FRAGMENT_BIT},
      {".comp", VK_SHADER_STAGE_COMPUTE_BIT},          {".rgen", VK_SHADER_STAGE_RAYGEN_BIT_KHR},
      {".rmiss", VK_SHADER_STAGE_MISS_BIT_KHR},        {".rchit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
      {".rint", VK_SHADER_STAGE_INTERSECTION_BIT_KHR}, {".rcall", VK_SHADER_STAGE_CALLABLE_BIT_KHR}};
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          nullptr,
          0,
          stages.at(file.substr(file.find('.'))),
          module(readSpirv(file)),
          "main",
          constants};
}

VkPipeline Gpu::computePipeline(const VkPipelineShaderStageCreateInfo& shader, VkPipelineLayout layout,
                                VkPipelineCreateFlags flags) {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, flags,
                                         shader, layout};
  VkPipeline pipeline;
  CHECK_VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  destroy(shader.module);
  return own(pipeline, vkDestroyPipeline);
}

Program Gpu::compute(const std::string& file, const std::vector<VkDescriptorSetLayout>& sets,
                     const VkSpecializationInfo* constants) {
  VkPipelineLayout layout = pipelineLayout(sets);
  return {computePipeline(stage(file, constants), layout), layout};
}

Program Gpu::counter(uint32_t width, uint32_t height) {
  const uint32_t size[] = {width, height};
  const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
  const VkSpecializationInfo constants{2, entries, sizeof size, size};
  return compute("count.comp", {}, &constants);
}

void Gpu::barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                       nullptr, 0, nullptr);
}

void Gpu::bind(VkCommandBuffer commands, const Program& program, const Arguments& arguments,
               VkDescriptorSet set, VkPipelineBindPoint point) {
  vkCmdBindPipeline(commands, point, program.pipeline);
  vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_ALL, 0, sizeof arguments, &arguments);
  if (set) vkCmdBindDescriptorSets(commands, point, program.layout, 0, 1, &set, 0, nullptr);
}

VkCommandBuffer Gpu::begin(VkCommandBufferLevel level, VkCommandBufferUsageFlags usage,
                           const VkCommandBufferInheritanceInfo& inheritance) {
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                         commandPool_, level, 1};
  VkCommandBuffer commands;
  CHECK_VK(vkAllocateCommandBuffers(device, &info, &commands));
  const VkCommandBufferBeginInfo start{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage,
                                       &inheritance};
  CHECK_VK(vkBeginCommandBuffer(commands, &start));
  return commands;
}

VkCommandBuffer Gpu::record(const Recorder& recorder, VkCommandBufferLevel level) {
  VkCommandBuffer commands = begin(level, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
  recorder(commands);
  barrier(commands);
  CHECK_VK(vkEndCommandBuffer(commands));
  return commands;
}

VkFence Gpu::fence(VkFenceCreateFlags flags) {
  return make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, flags});
}

VkSemaphore Gpu::timeline(uint64_t value) {
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE, value};
  return make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type});
}

VkQueryPool Gpu::queryPool(VkQueryType type, uint32_t count, VkQueryPipelineStatisticFlags statistics) {
  VkQueryPool pool = make(vkCreateQueryPool, vkDestroyQueryPool,
                          {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, count, statistics});
  vkResetQueryPool(device, pool, 0, count);
  return pool;
}

VkFence Gpu::submit(VkCommandBuffer commands) {
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  VkFence done = fence();
  CHECK_VK(vkQueueSubmit(queues[0], 1, &info, done));
  return done;
}

VkResult Gpu::wait(VkFence fence, uint64_t nanoseconds) {
  return vkWaitForFences(device, 1, &fence, VK_TRUE, nanoseconds);
}

void Gpu::dispatch(const Program& program, const Arguments& arguments, VkDescriptorSet set) {
  run([&](VkCommandBuffer commands) {
    bind(commands, program, arguments, set);
    vkCmdDispatch(commands, 1, 1, 1);
  });
}

VkResult Gpu::deferred(const std::function<VkResult(VkDeferredOperationKHR)>& command) {
  VkDeferredOperationKHR operation;
  CHECK_VK(EXT(vkCreateDeferredOperationKHR)(device, nullptr, &operation));
  own(operation, EXT(vkDestroyDeferredOperationKHR));
  EXPECT_EQ(command(operation), VK_OPERATION_DEFERRED_KHR);
  EXPECT_EQ(EXT(vkGetDeferredOperationResultKHR)(device, operation), VK_NOT_READY);
  EXPECT_GT(EXT(vkGetDeferredOperationMaxConcurrencyKHR)(device, operation), 0u);
  EXPECT_EQ(EXT(vkDeferredOperationJoinKHR)(device, operation), VK_SUCCESS);
  EXPECT_EQ(EXT(vkGetDeferredOperationMaxConcurrencyKHR)(device, operation), 0u);
  return EXT(vkGetDeferredOperationResultKHR)(device, operation);
}

}  // namespace rl::test
