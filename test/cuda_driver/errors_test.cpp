// What a Vulkan program sees when CUDA fails.
#include "cuda_driver/mock/mock_cuda.h"
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Values of CUresult, from NVIDIA's cuda.h.
constexpr int kOutOfMemory = 2, kStubLibrary = 34, kNoDevice = 100, kInvalidPtx = 218,
              kUnsupportedPtxVersion = 222, kIllegalAddress = 700, kSystemDriverMismatch = 803;

// Outlives the instance, which must have given everything back to CUDA by then.
class WithMock {
 protected:
  ~WithMock() {
    mock_cuda::reset();
    EXPECT_EQ(mock_cuda::resourcesInUse(), 0);
  }

 private:
  Setting target_{"RAYLATHE_TARGET", "ptx"};
};

class Cuda : WithMock, public Gpu {
 protected:
  Cuda() : Gpu(Validation::Off) {}

  // Expects that `call` gives `result`, and returns what it prints.
  static std::string complaintOf(VkResult result, const std::function<VkResult()>& call) {
    return printedBy([&] { EXPECT_EQ(call(), result); });
  }

  static std::string refusalOfInstance() {
    const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance refused;
    return printedBy([&] { EXPECT_NE(vkCreateInstance(&info, nullptr, &refused), VK_SUCCESS); });
  }

  VkResult tryToAllocate(uint32_t type) {
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 1 << 20, type};
    VkDeviceMemory memory;
    const VkResult result = vkAllocateMemory(device, &info, nullptr, &memory);
    if (result == VK_SUCCESS) own(memory, vkFreeMemory);
    return result;
  }

  VkResult tryToMakePipeline() {
    const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                           stage("count.comp"), pipelineLayout()};
    VkPipeline pipeline;
    const VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
    own(pipeline, vkDestroyPipeline);
    return result;
  }

  VkCommandBuffer oneDispatch() {
    return record([&](VkCommandBuffer commands) {
      bind(commands, counter(1, 1), {zeros(1).address, 1, 1});
      vkCmdDispatch(commands, 1, 1, 1);
    });
  }
};

TEST_F(Cuda, ItsGpuIsTheOnlyDevice) {
  uint32_t count = 0;
  CHECK_VK(vkEnumeratePhysicalDevices(instance, &count, nullptr));
  EXPECT_EQ(count, 1);
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  EXPECT_THAT(properties.deviceName, HasSubstr("Mock GPU"));
  EXPECT_EQ(wait(submit(oneDispatch())), VK_SUCCESS);
}

TEST_F(Cuda, AMissingGpuIsNamed) {
  for (int code : {kNoDevice, kStubLibrary}) {
    mock_cuda::fail("cuInit", code);
    EXPECT_THAT(refusalOfInstance(), HasSubstr("there is no NVIDIA GPU"));
  }
}

TEST_F(Cuda, AnOldGpuIsNamed) {
  mock_cuda::setArchitecture(75);
  EXPECT_THAT(refusalOfInstance(), HasSubstr("the Mock GPU is sm_75, and Raylathe needs sm_80 or later"));
}

TEST_F(Cuda, AFailureToStartGivesItsCause) {
  for (const char* function : {"cuInit", "cuDevicePrimaryCtxRetain", "cuStreamCreate", "cuMemAlloc",
                               "cuMemsetD8Async", "cuMemHostAlloc", "cuMemHostGetDevicePointer"}) {
    mock_cuda::fail(function, kSystemDriverMismatch);
    EXPECT_THAT(refusalOfInstance(), HasSubstr("the mock's error (CUDA error 803)")) << function;
    mock_cuda::reset();
  }
}

TEST_F(Cuda, ExhaustedMemoryLeavesTheDeviceUsable) {
  for (auto [type, function] : {std::pair{0u, "cuMemAlloc"}, {1u, "cuMemHostAlloc"}}) {
    auto attempt = [&, type = type] { return tryToAllocate(type); };
    mock_cuda::fail(function, kOutOfMemory);
    EXPECT_THAT(complaintOf(VK_ERROR_OUT_OF_DEVICE_MEMORY, attempt), IsOneErrorAbout("cannot allocate"));
    mock_cuda::reset();
    EXPECT_EQ(attempt(), VK_SUCCESS);
  }
}

TEST_F(Cuda, APipelineWithNoRoomMayBeTriedAgain) {
  mock_cuda::fail("cuModuleLoadDataEx", kOutOfMemory);
  EXPECT_THAT(complaintOf(VK_ERROR_OUT_OF_DEVICE_MEMORY, [&] { return tryToMakePipeline(); }),
              IsOneErrorAbout("cannot load PTX"));
  mock_cuda::reset();
  EXPECT_EQ(tryToMakePipeline(), VK_SUCCESS);
}

TEST_F(Cuda, ADriverTooOldForOurPtxIsNamed) {
  mock_cuda::fail("cuModuleLoadDataEx", kUnsupportedPtxVersion);
  EXPECT_THAT(complaintOf(VK_ERROR_UNKNOWN, [&] { return tryToMakePipeline(); }),
              IsOneErrorAbout("the NVIDIA driver is too old for the PTX"));
}

TEST_F(Cuda, RefusedPtxComesWithTheCompilersLog) {
  mock_cuda::fail("cuModuleLoadDataEx", kInvalidPtx);
  EXPECT_THAT(complaintOf(VK_ERROR_UNKNOWN, [&] { return tryToMakePipeline(); }),
              AllOf(IsOneErrorAbout("CUDA error 218"), HasSubstr("the log's first line and its second")));
}

TEST_F(Cuda, AFaultLosesTheDevice) {
  VkCommandBuffer commands = oneDispatch();
  mock_cuda::fail("cuStreamSynchronize", kIllegalAddress);
  expectLoss(commands, "the GPU has failed: the mock's error (CUDA error 700)");
}

// As when a kernel's local memory does not fit.
TEST_F(Cuda, ALaunchWithNoRoomLosesTheDevice) {
  VkCommandBuffer commands = oneDispatch();
  mock_cuda::fail("cuLaunchKernel", kOutOfMemory);
  expectLoss(commands, "cannot launch a kernel");
}

}  // namespace
}  // namespace rl::test
