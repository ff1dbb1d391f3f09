// A device of our driver, reached through the system's loader and the validation layer.
#pragma once

#include <gmock/gmock.h>
#include <vulkan/vulkan.h>

#include <array>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#define CHECK_VK(...) ::rl::test::check(__VA_ARGS__, #__VA_ARGS__)
// Functions of extensions, for use inside a Gpu.
#define EXT(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))
#define INSTANCE_EXT(name) reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(instance, #name))

namespace rl::test {

using testing::Each;
using testing::ElementsAre;
using testing::ElementsAreArray;
using Words = std::vector<uint32_t>;

// Throws, so that a test ends at the first call that fails.
void check(VkResult result, const char* call);

// What the driver and the loader print while `action` runs.
std::string printedBy(const std::function<void()>& action);

MATCHER_P(IsOneErrorAbout, cause, "") {
  return arg.starts_with("raylathe: error: ") && arg.find('\n') == arg.size() - 1 &&
         arg.find(cause) != std::string::npos;
}

// Sets an environment variable while it lives.
class Setting {
 public:
  Setting(const char* name, const std::string& value);
  Setting(const Setting&) = delete;
  ~Setting();

 private:
  const char* name_;
  std::optional<std::string> previous_;
};

// The first word, the next one, and so on.
Words sequence(uint32_t count, uint32_t first = 0);

struct Buffer {
  VkBuffer handle;
  VkDeviceAddress address;
  std::byte* data;
  size_t size;

  template <class T = uint32_t>
  std::vector<T> read() const {
    const std::span items(reinterpret_cast<const T*>(data), size / sizeof(T));
    return {items.begin(), items.end()};
  }
  VkDescriptorBufferInfo range(VkDeviceSize offset = 0, VkDeviceSize length = VK_WHOLE_SIZE) const {
    return {handle, offset, length};
  }
};

struct Binding {
  uint32_t number;
  VkDescriptorType type;
  uint32_t count = 1;
  VkDescriptorBindingFlags flags = 0;
  const VkSampler* immutableSamplers = nullptr;
};

// A pipeline and its layout.
struct Program {
  VkPipeline pipeline;
  VkPipelineLayout layout;
};

// The push constants of shaders/common.glsl.
struct Arguments {
  VkDeviceAddress results = 0;
  uint32_t first = 0;
  uint32_t second = 0;
};

using Recorder = std::function<void(VkCommandBuffer)>;

enum class Validation { On, Off };

// Has every feature and extension of the driver. Any message from the validation layer fails the test.
// Objects last until the test ends or `destroy` is called.
class Gpu : public testing::Test {
 protected:
  static constexpr uint32_t kTransferFamily = 1;

  explicit Gpu(Validation validation = Validation::On, const std::string& manifest = DRIVER_MANIFEST);
  ~Gpu() override;

  // For a test of invalid use.
  void tolerate(std::string messageId) { tolerated_.push_back(std::move(messageId)); }
  void tolerateLoss();
  // Submits the commands, which must lose the device for that one cause.
  void expectLoss(VkCommandBuffer commands, const char* cause);

  void listen(VkDebugUtilsMessageSeverityFlagsEXT severities, VkDebugUtilsMessageTypeFlagsEXT types,
              PFN_vkDebugUtilsMessengerCallbackEXT callback, void* data);
  void stopListening();  // with the latest callback

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroyer)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle;
    CHECK_VK(create(device, &info, nullptr, &handle));
    return own(handle, destroyer);
  }

  template <class Handle>
  Handle own(Handle handle, void (*destroyer)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    atEnd(handle, [=, this] { destroyer(device, handle, nullptr); });
    return handle;
  }

  // Some tests make this allocation fail too.
  void atEnd(const void* handle, const auto& destroyer) try {
    owned_.emplace_back(handle, destroyer);
  } catch (const std::bad_alloc&) {
    destroyer();
    throw;
  }

  void destroy(const void* handle);

  bool isDiscrete() const;
  uint32_t subgroupSize() const { return isDiscrete() ? 32 : 8; }

  VkDeviceMemory allocate(VkDeviceSize size, VkMemoryPropertyFlags properties);
  // In host-visible memory.
  Buffer buffer(size_t size, uint8_t fill = 0);
  // In device-local memory, with no `data`.
  Buffer localBuffer(size_t size) { return bufferIn(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, size).first; }
  Buffer zeros(size_t words) { return buffer(words * sizeof(uint32_t)); }
  template <class T = uint32_t>
  Buffer upload(const std::vector<T>& items) {
    Buffer result = buffer(items.size() * sizeof(T));
    std::memcpy(result.data, items.data(), result.size);
    return result;
  }

  // In the general layout. It is a volume if its depth is more than 1.
  VkImage image(VkFormat format, VkExtent3D extent, uint32_t levels = 1, uint32_t layers = 1);
  VkImage boundImage(const VkImageCreateInfo& info, VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT);
  void makeGeneral(VkImage image, VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT);
  VkImageView view(VkImage image, VkFormat format, uint32_t level = 0, uint32_t layer = 0,
                   VkComponentMapping swizzle = {});
  void fill(VkImage image, const Buffer& texels, VkExtent3D extent, uint32_t layers = 1);
  Words texelsOf(VkImage image, VkExtent3D extent, uint32_t level = 0, uint32_t layers = 1);

  VkDescriptorSetLayout setLayout(const std::vector<Binding>& bindings,
                                  VkDescriptorSetLayoutCreateFlags layoutFlags = 0);
  VkDescriptorSet allocateSet(VkDescriptorSetLayout layout, uint32_t variableCount = 0);
  // `write` needs only its binding, element, count, type and source.
  void update(VkDescriptorSet set, VkWriteDescriptorSet write);
  void writeBuffers(VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                    const std::vector<VkDescriptorBufferInfo>& buffers, uint32_t element = 0);

  VkPipelineLayout pipelineLayout(const std::vector<VkDescriptorSetLayout>& sets = {});
  VkShaderModule module(const Words& spirv);
  VkPipelineShaderStageCreateInfo stage(const std::string& file,
                                        const VkSpecializationInfo* constants = nullptr);
  // Destroys the module at once, as Vulkan allows.
  VkPipeline computePipeline(const VkPipelineShaderStageCreateInfo& shader, VkPipelineLayout layout,
                             VkPipelineCreateFlags flags = 0);
  Program compute(const std::string& file, const std::vector<VkDescriptorSetLayout>& sets = {},
                  const VkSpecializationInfo* constants = nullptr);

  // shaders/count.comp, with workgroups of that size.
  Program counter(uint32_t width, uint32_t height);

  static void barrier(VkCommandBuffer commands);
  static void bind(VkCommandBuffer commands, const Program& program, const Arguments& arguments,
                   VkDescriptorSet set = VK_NULL_HANDLE,
                   VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE);

  VkCommandBuffer begin(VkCommandBufferLevel level, VkCommandBufferUsageFlags usage = 0,
                        const VkCommandBufferInheritanceInfo& inheritance = {
                            VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO});
  VkCommandBuffer record(const Recorder& recorder,
                         VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  VkFence fence(VkFenceCreateFlags flags = 0);
  VkEvent event() { return make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}); }
  VkSemaphore semaphore() {
    return make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  }
  VkSemaphore timeline(uint64_t value = 0);
  VkQueryPool queryPool(VkQueryType type, uint32_t count, VkQueryPipelineStatisticFlags statistics = 0);
  VkFence submit(VkCommandBuffer commands);
  virtual VkResult wait(VkFence fence, uint64_t nanoseconds = 60'000'000'000);
  void run(const Recorder& recorder) { CHECK_VK(wait(submit(record(recorder)))); }
  // One workgroup.
  void dispatch(const Program& program, const Arguments& arguments, VkDescriptorSet set = VK_NULL_HANDLE);

  // Expects that `command` defers its work, and gives the result of that work.
  VkResult deferred(const std::function<VkResult(VkDeferredOperationKHR)>& command);

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::array<VkQueue, 2> queues{};

 private:
  void createInstance(Validation validation, const std::string& manifest);
  void createDevice();
  std::pair<Buffer, VkMappedMemoryRange> bufferIn(VkMemoryPropertyFlags properties, size_t size);

  std::vector<VkDebugUtilsMessengerEXT> messengers_;
  VkCommandPool commandPool_ = VK_NULL_HANDLE;
  std::vector<std::string> tolerated_;
  std::vector<std::pair<const void*, std::function<void()>>> owned_;
};

}  // namespace rl::test
