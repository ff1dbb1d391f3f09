// What checking mode must learn from the driver: which objects live, and which features are on.
#include "vulkan/checking.h"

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
