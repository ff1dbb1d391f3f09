// What checking mode must learn from the driver: which objects live, and which features are on.
#include "vulkan/checking.h"

#include <thread>

#include "vulkan/canvas.h"
#include "vulkan/structures.h"

namespace rl::test {
namespace {

using CheckedStructures = Checked<Structures>;
using CheckedCompute = Checked<Gpu>;
using CheckedDraws = Checked<Canvas>;

constexpr const char* kOfProbe =
    R"(bad-structure in the compute shader at .*probe.comp:13, launch ID \(0, 0, 0\))";

TEST_F(CheckedStructures, ADestroyedBottomLevelIsFoundByRaysAndByBuilds) {
  const Structure bottom = build(kBottom, {triangles({1})}), top = topOf(bottom);
  EXPECT_EQ(probe(top)[1].distance, 100);
  destroy(bottom.handle);
  std::memset(bottom.storage.data, 0x55, bottom.storage.size);
  EXPECT_THAT(reportsOf([&] { EXPECT_EQ(probe(top), Hits()); }),
              ElementsAre(isReport(kOfProbe, "number 0, whose bottom level was destroyed")));
  EXPECT_THAT(reportsOf([&] { EXPECT_EQ(probe(topOf(bottom)), Hits()); }),
              ElementsAre(isReport("bad-structure", "an instance of a top level .* was destroyed")));
}

TEST_F(CheckedStructures, AnUnbuiltOneIsMissedUntilItIsBuilt) {
  const Build top = prepare(kTop, {instances({place(build(kBottom, {triangles({1})}).address)})});
  EXPECT_THAT(reportsOf([&] { EXPECT_EQ(probe(top.target), Hits()); }),
              ElementsAre(isReport(kOfProbe, "was never built")));
  execute(top);
  EXPECT_EQ(probe(top.target)[1].distance, 100);
}

TEST_F(CheckedStructures, ANullOneIsNoFault) { EXPECT_EQ(probe({}), Hits()); }

class CheckedAccesses : public CheckedCompute {
 protected:
  // Reads word `word` of buffer `element`, and a texel of that image.
  Words read(uint32_t element, uint32_t word) {
    dispatch(program, {results.address, element, word}, set);
    return results.read();
  }

  VkDescriptorSetLayout layout =
      setLayout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT},
                 {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 3, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}});
  VkDescriptorSet set = allocateSet(layout);
  Program program = compute("checked.comp", {layout});
  Buffer results = zeros(1);
};

TEST_F(CheckedAccesses, RobustAndNullOnesAreNoFaultButUnwrittenDescriptorsAre) {
  constexpr VkFormat kFormat = VK_FORMAT_R32_UINT;
  writeBuffers(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
               {upload(Words{5}).range(), {nullptr, 0, VK_WHOLE_SIZE}});
  VkImage texel = image(kFormat, {1, 1, 1});
  fill(texel, upload(Words{20}), {1, 1, 1});
  const VkDescriptorImageInfo images[] = {{nullptr, view(texel, kFormat), kGeneral}, {}};
  update(set, {.dstBinding = 1,
               .descriptorCount = 2,
               .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
               .pImageInfo = images});
  EXPECT_THAT(read(0, 0), ElementsAre(25));
  EXPECT_THAT(read(0, 100), ElementsAre(0));
  EXPECT_THAT(read(1, 0), ElementsAre(0));
  EXPECT_THAT(reportsOf([&] { read(2, 0); }),
              ElementsAre(isReport("unwritten-descriptor .*checked.comp:9, .*", "2 of set 0, binding 0"),
                          isReport("unwritten-descriptor .*checked.comp:10, .*", "2 of set 0, binding 1")));

  // Its memory lives on.
  destroy(results.handle);
  std::memset(results.data, 0, results.size);
  EXPECT_THAT(reportsOf([&] { EXPECT_THAT(read(0, 0), ElementsAre(0)); }),
              ElementsAre(isReport("bad-address .*checked.comp:11, .*", "a write of 4 bytes")));
}

// The validation layer minds these too.
class CheckedLifetimes : public CheckedAccesses {
 protected:
  CheckedLifetimes() {
    tolerate("VUID-vkCmdDispatch-None-02699");
    fill(texel, upload(Words{20}), {1, 1, 1});
    writeBuffers(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {word.range(), word.range()});
    const VkDescriptorImageInfo images[] = {{nullptr, views[0], kGeneral}, {nullptr, views[1], kGeneral}};
    update(set, {.dstBinding = 1,
                 .descriptorCount = 2,
                 .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                 .pImageInfo = images});
  }

  void expectStale(uint32_t element, uint32_t binding, uint32_t sum) {
    EXPECT_THAT(
        reportsOf([&] { EXPECT_THAT(read(element, 0), ElementsAre(sum)); }),
        ElementsAre(isReport(
            "destroyed-resource .*checked.comp:" + std::to_string(9 + binding) + ", .*",
            "descriptor " + std::to_string(element) + " of set 0, binding " + std::to_string(binding))));
  }

  Buffer word = upload(Words{5});
  VkImage texel = image(VK_FORMAT_R32_UINT, {1, 1, 1});
  VkImageView views[2] = {view(texel, VK_FORMAT_R32_UINT), view(texel, VK_FORMAT_R32_UINT)};
};

TEST_F(CheckedLifetimes, ADestroyedViewIsAFaultOnlyWhereItIsUsed) {
  EXPECT_THAT(read(1, 0), ElementsAre(25));
  destroy(views[1]);
  EXPECT_THAT(read(0, 0), ElementsAre(25));
  expectStale(1, 1, 5);
}

TEST_F(CheckedLifetimes, AViewDiesWithItsImage) {
  destroy(texel);
  expectStale(0, 1, 5);
}

TEST_F(CheckedLifetimes, ACopiedDescriptorGoesStaleAndARewrittenOneDoesNot) {
  VkDescriptorSet twin = allocateSet(layout);
  for (uint32_t binding : {0, 1}) {
    const VkCopyDescriptorSet copy{
        VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, set, binding, 0, twin, binding, 0, 2};
    vkUpdateDescriptorSets(device, 0, nullptr, 1, &copy);
  }
  writeBuffers(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {upload(Words{7}).range()});
  destroy(word.handle);
  EXPECT_THAT(read(0, 0), ElementsAre(27));
  set = twin;
  expectStale(1, 0, 20);
}

TEST_F(CheckedLifetimes, ADynamicBufferDiesWithItsMemory) {
  VkBuffer orphan =
      make(vkCreateBuffer, vkDestroyBuffer,
           {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkDeviceMemory memory = allocate(4, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
  CHECK_VK(vkBindBufferMemory(device, orphan, memory, 0));
  layout = setLayout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 3},
                      {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 3, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}});
  set = allocateSet(layout);
  program = compute("checked.comp", {layout});
  writeBuffers(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
               {{orphan, 0, 4}, word.range(), word.range()});
  const VkDescriptorImageInfo image{nullptr, views[0], kGeneral};
  update(set, {.dstBinding = 1,
               .descriptorCount = 1,
               .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
               .pImageInfo = &image});
  VkCommandBuffer recorded = record([&](VkCommandBuffer commands) {
    const uint32_t offsets[3] = {};
    bind(commands, program, {results.address});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program.layout, 0, 1, &set, 3, offsets);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  tolerate("UNASSIGNED-CoreValidation-DrawState-InvalidCommandBuffer-VkDeviceMemory");
  destroy(memory);
  EXPECT_THAT(
      reportsOf([&] { CHECK_VK(wait(submit(recorded))); }),
      ElementsAre(isReport("destroyed-resource .*checked.comp:9, .*", "descriptor 0 of set 0, binding 0")));
  EXPECT_THAT(results.read(), ElementsAre(20));
}

// The validation layer would refuse to submit these.
struct UnvalidatedCanvas : Canvas {
  UnvalidatedCanvas() : Canvas(Validation::Off) {}
};

class CheckedCommands : public Checked<UnvalidatedCanvas> {
 protected:
  // Freeing its memory unmaps it.
  std::pair<VkBuffer, VkDeviceMemory> bufferWithMemory(VkDeviceSize size) {
    VkBuffer handle =
        make(vkCreateBuffer, vkDestroyBuffer, {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, ~0u});
    VkDeviceMemory memory = allocate(size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    CHECK_VK(vkBindBufferMemory(device, handle, memory, 0));
    return {handle, memory};
  }

  void expectGone(VkCommandBuffer commands, const std::string& object) {
    EXPECT_THAT(reportsOf([&] { CHECK_VK(wait(submit(commands))); }),
                ElementsAre(isReport("destroyed-resource", object + " was destroyed")));
  }

  VkCommandBuffer drawing(const Target& color, const Recorder& recorder) {
    const VkRenderingAttachmentInfo attachment = cleared(color, {});
    const VkRenderingInfo info = rendering(&attachment);
    return record([&](VkCommandBuffer commands) {
      vkCmdBeginRendering(commands, &info);
      draw(commands, boxes, {kBox});
      recorder(commands);
      vkCmdEndRendering(commands);
    });
  }

  void SetUp() override {
    Canvas::SetUp();
    if (!IsSkipped()) boxes = pipeline();
  }

  static constexpr Box kBox{1, 2, 7, 9, kRed};
  VkPipeline boxes = VK_NULL_HANDLE;
};

TEST_F(CheckedCommands, ADrawIsSkippedIfABufferThatItReadsIsGone) {
  const Target color = target();
  VkBuffer gone = zeros(64).handle;
  const auto [orphan, memory] = bufferWithMemory(256);
  const VkDeviceSize offset = 0;
  VkCommandBuffer vertices = drawing(color, [&](VkCommandBuffer commands) {
    vkCmdBindVertexBuffers(commands, 1, 1, &orphan, &offset);
    vkCmdDraw(commands, 4, 1, 0, 0);
  });
  VkCommandBuffer indices = drawing(color, [&](VkCommandBuffer commands) {
    vkCmdBindIndexBuffer(commands, orphan, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, 4, 1, 0, 0, 0);
  });
  VkCommandBuffer arguments =
      drawing(color, [&](VkCommandBuffer commands) { vkCmdDrawIndirect(commands, gone, 0, 1, 16); });
  VkCommandBuffer onlyBound = drawing(color, [&](VkCommandBuffer commands) {
    vkCmdBindVertexBuffers(commands, 2, 1, &gone, &offset);
    vkCmdBindIndexBuffer(commands, gone, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDraw(commands, 4, 1, 0, 0);
  });
  destroy(gone);
  destroy(memory);
  CHECK_VK(wait(submit(onlyBound)));
  expectGone(vertices, "a vertex buffer of a draw");
  expectGone(indices, "the index buffer of a draw");
  expectGone(arguments, "the buffer of an indirect command");
  EXPECT_EQ(read(color), painted(0, {kBox}));
}

TEST_F(CheckedCommands, NothingIsDrawnWithoutItsAttachmentOrItsPipeline) {
  const Target first = target(), second = target();
  VkCommandBuffer onFirst = drawing(first, [](VkCommandBuffer) {}),
                  onSecond = drawing(second, [](VkCommandBuffer) {});
  destroy(first.view);
  expectGone(onFirst, "an attachment");
  EXPECT_EQ(read(first), painted(kUntouched));
  destroy(boxes);
  expectGone(onSecond, "the pipeline of a launch or a draw");
  EXPECT_EQ(read(second), painted(0));
}

TEST_F(CheckedCommands, ATransferIsSkippedIfEitherEndIsGone) {
  const Buffer gone = upload({1, 2}), kept = upload({3, 4});
  const VkBufferCopy whole{0, 0, 8};
  VkCommandBuffer from = record(
      [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, gone.handle, kept.handle, 1, &whole); });
  VkCommandBuffer to =
      record([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, gone.handle, 0, 8, 9); });
  destroy(gone.handle);
  expectGone(from, "the source of a transfer");
  expectGone(to, "the target of a transfer");
  EXPECT_THAT(joined({gone.read(), kept.read()}), ElementsAre(1, 2, 3, 4));
}

TEST_F(CheckedCommands, ALaunchOutlivesWhatIsDestroyedWhileItRuns) {
  VkDescriptorSetLayout layout = setLayout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}});
  VkDescriptorSet set = allocateSet(layout);
  const auto [doomed, memory] = bufferWithMemory(256);
  writeBuffers(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {{doomed, 0, VK_WHOLE_SIZE}});
  const Program program = compute("interrupted.comp", {layout});
  // The messenger runs in the middle of the shader, and waits for another thread to destroy them.
  std::function<void()> interrupt = [&] {
    for (const void* object : std::array<const void*, 3>{doomed, memory, program.pipeline}) destroy(object);
  };
  listen(
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
      [](auto, auto, auto, void* action) -> VkBool32 {
        std::jthread(*static_cast<std::function<void()>*>(action)).join();
        return VK_FALSE;
      },
      &interrupt);
  const Buffer results = zeros(1);
  EXPECT_EQ(printedBy([&] { dispatch(program, {results.address}, set); }), "half-way\n");
  stopListening();
  EXPECT_THAT(results.read(), ElementsAre(7));
}

TEST_F(CheckedDraws, AVertexIsReportedByItsIndexAndInstance) {
  VkPipeline strips = pipeline({.shaders = {"checked.vert", "shade.frag"}});
  auto paint = [&](uint32_t vertices) {
    picture([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, strips);
      vkCmdDraw(commands, vertices, 1, 0, 7);
    });
  };
  paint(3);
  EXPECT_THAT(
      reportsOf([&] { paint(4); }),
      ElementsAre(isReport(R"(outside-array in the vertex shader at .*checked.vert:8, launch ID \(3, 7, 0\))",
                           "has 3 elements")));
}

TEST_F(CheckedDraws, AFragmentIsReportedAtItsPixelAndItsHelpersAreNot) {
  VkPipeline boxes = pipeline({.shaders = {"box.vert", "checked.frag"}});
  auto paint = [&](const Box& box) {
    return reportsOf([&] { picture([&](VkCommandBuffer commands) { draw(commands, boxes, {box}); }); });
  };
  EXPECT_THAT(paint({1, 1, 5, 3, kRed}), testing::IsEmpty());
  EXPECT_THAT(
      paint({1, 1, 6, 4, kRed}),
      ElementsAre(
          isReport(R"(outside-array in the fragment shader at .*checked.frag:8, launch ID \(5, 1, 0\))",
                   "index is 4"),
          isReport(R"(stored-nan in the fragment shader at .*checked.frag:9, launch ID \(1, 3, 0\))",
                   "square root .*checked.frag:9")));
}

}  // namespace
}  // namespace rl::test
