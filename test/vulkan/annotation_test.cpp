// Private data, and the names, labels and messengers of VK_EXT_debug_utils.
#include <future>

#include "vulkan/gpu.h"

namespace rl::test {
namespace {

class PrivateData : public Gpu {
 protected:
  VkPrivateDataSlot newSlot() {
    return make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot,
                {VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO});
  }

  // Gives what was there before.
  uint64_t exchange(VkObjectType type, const void* object, VkPrivateDataSlot slot, uint64_t data) {
    uint64_t before = ~0ull;
    vkGetPrivateData(device, type, reinterpret_cast<uint64_t>(object), slot, &before);
    CHECK_VK(vkSetPrivateData(device, type, reinterpret_cast<uint64_t>(object), slot, data));
    return before;
  }
};

TEST_F(PrivateData, EachObjectHasItsOwnInEachSlot) {
  VkPrivateDataSlot first = newSlot(), second = newSlot();
  VkFence object = fence();
  EXPECT_EQ(exchange(VK_OBJECT_TYPE_FENCE, object, first, 1ull << 60), 0u);
  EXPECT_EQ(exchange(VK_OBJECT_TYPE_FENCE, object, second, 2), 0u);
  EXPECT_EQ(exchange(VK_OBJECT_TYPE_DEVICE, device, first, 3), 0u);
  EXPECT_EQ(exchange(VK_OBJECT_TYPE_FENCE, object, first, 0), 1ull << 60);
  EXPECT_EQ(exchange(VK_OBJECT_TYPE_FENCE, object, second, 0), 2u);
  EXPECT_EQ(exchange(VK_OBJECT_TYPE_DEVICE, device, first, 0), 3u);
}

// The heap soon hands out the address of something destroyed again.
TEST_F(PrivateData, NewObjectsAndSlotsStartWithNone) {
  VkPrivateDataSlot lasting = newSlot();
  VkDescriptorSetLayout layout = setLayout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}});
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  VkDescriptorPool pool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                               {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                         &layout};
  for (int round = 0; round < 100; ++round) {
    VkPrivateDataSlot slot = newSlot();
    EXPECT_EQ(exchange(VK_OBJECT_TYPE_DEVICE, device, slot, 1), 0u);
    destroy(slot);
    VkFence object = fence();
    EXPECT_EQ(exchange(VK_OBJECT_TYPE_FENCE, object, lasting, 1), 0u);
    destroy(object);
    VkDescriptorSet set;
    CHECK_VK(vkAllocateDescriptorSets(device, &info, &set));
    EXPECT_EQ(exchange(VK_OBJECT_TYPE_DESCRIPTOR_SET, set, lasting, 1), 0u);
    CHECK_VK(vkResetDescriptorPool(device, pool, 0));
  }
}

class DebugUtils : public Gpu {
 protected:
  explicit DebugUtils(
      VkDebugUtilsMessageSeverityFlagsEXT severity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) {
    auto remember = [](auto, auto, const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) -> VkBool32 {
      auto& test = *static_cast<DebugUtils*>(self);
      test.messages.emplace_back(data->pMessage);
      test.afterMessage();
      return VK_FALSE;
    };
    listen(severity, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, remember, this);
  }
  ~DebugUtils() override { stopListening(); }

  void beginLabel(VkCommandBuffer commands, const char* name) {
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, name};
    INSTANCE_EXT(vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
  }
  void endLabel(VkCommandBuffer commands) { INSTANCE_EXT(vkCmdEndDebugUtilsLabelEXT)(commands); }

  std::vector<std::string> messages;
  std::function<void()> afterMessage = [] {};
};

TEST_F(DebugUtils, ALossNamesItsLabelsAndPipelineToMessengersToo) {
  const Program program = compute("count.comp");
  const VkDebugUtilsObjectNameInfoEXT name{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                           VK_OBJECT_TYPE_PIPELINE,
                                           reinterpret_cast<uint64_t>(program.pipeline), "counter"};
  CHECK_VK(INSTANCE_EXT(vkSetDebugUtilsObjectNameEXT)(device, &name));
  const Buffer tooMany = upload({65536, 1, 1}), count = zeros(1);
  VkCommandBuffer frame = record([&](VkCommandBuffer commands) {
    bind(commands, program, {count.address});
    beginLabel(commands, "frame");
    beginLabel(commands, "earlier");
    vkCmdDispatch(commands, 1, 1, 1);
    endLabel(commands);
    beginLabel(commands, "guilty");
    vkCmdDispatchIndirect(commands, tooMany.handle, 0);
    endLabel(commands);
    endLabel(commands);
  });
  const char* cause = "frame: guilty: counter: a dispatch of 65536x1x1";
  expectLoss(frame, cause);
  EXPECT_THAT(messages, ElementsAre(testing::StartsWith(cause)));
}

struct Information : DebugUtils {
  Information() : DebugUtils(VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT) {}
};

TEST_F(Information, WhatAShaderPrintsGoesToMessengersAndStandardError) {
  const Program program = compute("print.comp");
  VkCommandBuffer printing = record([&](VkCommandBuffer commands) {
    bind(commands, program, {});
    vkCmdDispatch(commands, 1, 1, 1);
  });
  messages.clear();
  EXPECT_EQ(printedBy([&] { CHECK_VK(wait(submit(printing))); }), "1 workgroup\n");
  EXPECT_THAT(messages, ElementsAre("1 workgroup"));
}

// As when the callback takes a lock that the other thread holds round its calls.
TEST_F(DebugUtils, AMessengerThatHearsOfALossMayWaitForAThreadInVulkan) {
  const Program program = compute("count.comp");
  const Buffer tooMany = upload({65536, 1, 1});
  VkEvent polled = event();
  std::future<VkResult> call;
  afterMessage = [&] {
    call = std::async(std::launch::async, [&] { return vkGetEventStatus(device, polled); });
    EXPECT_EQ(call.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  };
  VkCommandBuffer failing = record([&](VkCommandBuffer commands) {
    bind(commands, program, {});
    vkCmdDispatchIndirect(commands, tooMany.handle, 0);
  });
  expectLoss(failing, "65536x1x1");
  EXPECT_TRUE(call.valid());
}

TEST_F(DebugUtils, MessengersHearWhyAPipelineFails) {
  tolerate("VUID-VkComputePipelineCreateInfo-layout-00703");
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                         stage("uniform.comp"), pipelineLayout()};
  VkPipeline pipeline;
  printedBy(
      [&] { EXPECT_LT(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), 0); });
  EXPECT_THAT(messages, ElementsAre(testing::HasSubstr("which the pipeline layout lacks")));
}

}  // namespace
}  // namespace rl::test
