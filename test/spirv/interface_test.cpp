#include <vulkan/vulkan_core.h>

#include "spirv/modules.h"

namespace rl::spirv {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

TEST(Interface, ListsTheResourcesThatAreUsedInBindingOrder) {
  ShaderInterface interface = Reading().read(compileGlsl(R"(
    layout(set = 2, binding = 0) uniform sampler2D textures[];
    layout(set = 0, binding = 7) buffer Out { vec4 color; } results[3];
    layout(set = 0, binding = 1) uniform In { int index; };
    layout(set = 0, binding = 2) uniform Unused { int unused; };
    layout(set = 1, binding = 0, rg16f) uniform image2D target;
    layout(set = 1, binding = 1) uniform texture3D volume;
    layout(set = 1, binding = 2) uniform sampler nearest;
    layout(set = 1, binding = 3) uniform accelerationStructureEXT world;
    layout(set = 1, binding = 4) uniform samplerBuffer texels;
    int neverCalled() { return unused; }
    void main() {
      rayQueryEXT query;
      rayQueryInitializeEXT(query, world, 0, 255, vec3(0), 0, vec3(1), 1);
      results[1].color = textureLod(textures[nonuniformEXT(index)], vec2(0), 0) + imageLoad(target, ivec2(0)) +
                         textureLod(sampler3D(volume, nearest), vec3(0), 0) + texelFetch(texels, 0);
    })",
                                                         "comp", "--keep-uncalled"));
  using enum ResourceKind;
  using enum raylathe::ImageForm;
  using raylathe::Format::Rgba32Float;
  EXPECT_THAT(interface.resources,
              ElementsAre(FieldsAre("", "In", 0, 1, UniformBuffer, 1, 0, _, _, _),
                          FieldsAre("results", "Out", 0, 7, StorageBuffer, 3, 0, _, _, _),
                          FieldsAre("target", "", 1, 0, StorageImage, 1, VK_FORMAT_R16G16_SFLOAT, _, Flat,
                                    Rgba32Float),
                          FieldsAre("volume", "", 1, 1, SampledImage, 1, 0, _, Volume, Rgba32Float),
                          FieldsAre("nearest", "", 1, 2, Sampler, 1, 0, _, _, _),
                          FieldsAre("world", "", 1, 3, AccelerationStructure, 1, 0, _, _, _),
                          FieldsAre("texels", "", 1, 4, SampledImage, 1, 0, _, _, _),
                          FieldsAre("textures", "", 2, 0, CombinedImageSampler, 0, 0, _, Flat, Rgba32Float)));
}

TEST(Interface, BufferBlockMakesAUniformVariableAStorageBuffer) {
  ShaderInterface interface = Reading().read(assemble(Assembly{
      .preamble = "%group = OpDecorationGroup\nOpDecorate %group Binding 5\nOpGroupDecorate %group %buffer\n"
                  "OpDecorate %block BufferBlock",
      .declarations = "%block = OpTypeStruct %uint\n%pointer = OpTypePointer Uniform %block\n"
                      "%buffer = OpVariable %pointer Uniform",
      .body = "%all = OpLoad %block %buffer\nOpStore %buffer %all"}));
  EXPECT_THAT(interface.resources,
              ElementsAre(FieldsAre("", "", 0, 5, ResourceKind::StorageBuffer, 1, 0, _, _, _)));
}

TEST(Interface, PushConstantsEndWithTheirLastByte) {
  // Two rows of three floats, 16 bytes apart, from offset 32.
  Words words = compileGlsl(R"(
    layout(push_constant) uniform Push { float first; layout(offset = 32, row_major) mat3x2 last; };
    shared float sink;
    void main() { sink = first; })");
  EXPECT_EQ(Reading().read(words).pushConstantSize, 32 + 16 + 12);
}

TEST(Interface, SpecialisesTheWorkgroupAndItsMemory) {
  Words words = compileGlsl(R"(
    layout(local_size_x_id = 4, local_size_y = 2) in;
    layout(constant_id = 9) const int kCount = 3;
    shared bool flag;
    shared double values[kCount * 2 + 1];
    void main() { flag = true; values[gl_LocalInvocationIndex] = 0; })");
  Reading reading;
  EXPECT_THAT(reading.read(words).workgroupSize, ElementsAre(1, 2, 1));
  EXPECT_EQ(ir::numberOf(reading.shader(), ir::kWorkgroupMemorySize), 8 + 7 * 8);
  EXPECT_THAT(reading.read(words, {.specialization = {{4, 16}, {9, 10}}}).workgroupSize,
              ElementsAre(16, 2, 1));
  EXPECT_THAT(ir::workgroupSizeOf(reading.shader()), ElementsAre(16, 2, 1));
  EXPECT_EQ(ir::numberOf(reading.shader(), ir::kWorkgroupMemorySize), 8 + 21 * 8);
}

TEST(Interface, TheWorkgroupSizeBuiltInOverridesTheExecutionMode) {
  Words words = assemble(Assembly{
      .preamble = "OpExecutionMode %main LocalSize 9 9 9\nOpDecorate %size BuiltIn WorkgroupSize",
      .declarations = "%uvec3 = OpTypeVector %uint 3\n%size = OpConstantComposite %uvec3 %u3 %u2 %u1"});
  EXPECT_THAT(Reading().read(words).workgroupSize, ElementsAre(3, 2, 1));
}

TEST(Interface, ChoosesAnEntryPointByNameAndStage) {
  Words words = assemble(
      Assembly{.preamble = "OpEntryPoint MissKHR %main \"main\"\nOpEntryPoint CallableKHR %main \"other\""});
  EXPECT_EQ(Reading().read(words, {.entryPoint = "other"}).stage, Stage::Callable);
  EXPECT_EQ(Reading().read(words, {.entryPoint = "main", .stage = Stage::Miss}).stage, Stage::Miss);
  EXPECT_THAT(Reading().tryRead(words, {.entryPoint = "main"}).error().message,
              testing::HasSubstr("several entry points"));
  EXPECT_EQ(Reading().tryRead(words, {.entryPoint = "other", .stage = Stage::Compute}).error().message,
            "the module has no compute entry point named other");
}

TEST(Interface, AShaderHasOnlyTheParametersThatItUses) {
  auto parametersWith = [](const std::string& statement) {
    Reading reading;
    reading.read(
        compileGlsl("#extension GL_EXT_ray_tracing : require\n"
                    "layout(location = 0) rayPayloadInEXT vec2 payload; hitAttributeEXT vec2 weights;"
                    "void main() {" +
                        statement + "}",
                    "rchit"));
    return std::tuple(reading.shader().arg_size(), reading.shader().hasFnAttribute(ir::kHasPayload),
                      reading.shader().hasFnAttribute(ir::kHasHitAttributes));
  };
  EXPECT_THAT(parametersWith(""), FieldsAre(0, false, false));
  EXPECT_THAT(parametersWith("vec2 copy = weights;"), FieldsAre(1, false, true));
  EXPECT_THAT(parametersWith("payload = weights;"), FieldsAre(2, true, true));
}

TEST(Interface, TwoShadersWithDebugLinesShareAModule) {
  Reading reading;
  EXPECT_EQ(reading.read(compileFile("sphere.rint", "-g")).stage, Stage::Intersection);
  EXPECT_EQ(reading.all<ir::ReportHitOp>()[0]->attributeSize(), 12);
  EXPECT_EQ(reading.read(compileFile("alpha.rahit", "-g")).stage, Stage::AnyHit);
  EXPECT_EQ(ir::shadersOf(reading.module()).size(), 2);
}

}  // namespace
}  // namespace rl::spirv
