// The examples of docs/library.md and docs/opencl.md. A test of the manual holds them to the pages' text.
#include "library/fixture.h"

namespace raylathe::test {
namespace {

using Manual = Library;

TEST(ManualsFirstExample, PaintsThePicture) {
  const float corners[] = {0, 0, 0, 128, 0, 0, 0, 128, 0};
  const std::vector<uint32_t> spirv = rl::test::compileGlsl(R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1, rgba8) uniform image2D picture;
    layout(push_constant) uniform Settings { vec3 sky; };
    void main() {
      rayQueryEXT q;
      rayQueryInitializeEXT(q, scene, 0, 0xff, vec3(gl_GlobalInvocationID.xy + 0.5, 1), 0, vec3(0, 0, -1), 2);
      rayQueryProceedEXT(q);
      vec3 color = rayQueryGetIntersectionTypeEXT(q, true) == 0 ? sky : vec3(1);
      imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(color, 1));
    })");

  Device device = Device::open().value();
  BottomLevel triangle = BottomLevel::build(device, {Triangles{.vertices = corners}}).value();
  TopLevel scene = TopLevel::build(device, {Instance{.model = triangle}}).value();
  Program program = Program::create(device, Shader::fromSpirv(spirv).value()).value();
  Image picture = Image::create(device, {256, 256, Format::Rgba8}).value();
  program.launch({256, 256}, {{"scene", scene}, {"picture", picture}, {"sky", {0.2, 0.2, 0.4}}}).value();
  std::vector<uint8_t> texels = picture.read().value();

  EXPECT_THAT(std::span(texels).first(4), ElementsAre(255, 255, 255, 255));
  EXPECT_THAT(std::span(texels).last(4), ElementsAre(51, 51, 102, 255));
}

TEST_F(Manual, AKernelTracesARefittedStructure) {
  std::span<const float> vertices = kSquare;
  std::span<const uint32_t> indices = kSquareIndices;
  const float raised[] = {-1, -1, 2, 0.015f, -1, 2, 0.015f, 1, 2, -1, 1, 2};
  auto moveVertices = [&] { vertices = raised; };

  BottomLevel cloth =
      BottomLevel::build(device, {Triangles{vertices, indices}}, {.refittable = true}).value();
  std::vector<Instance> instances{{.model = cloth}};
  TopLevel scene = TopLevel::build(device, instances).value();
  moveVertices();
  cloth.refit({Triangles{vertices, indices}}).value();
  scene.refit(instances).value();

  Program program = kernel(R"(
    kernel void depth(intel_raytracing_acceleration_structure_t scene, global float* depths) {
      size_t i = get_global_id(0);
      intel_ray_desc_t ray = {{i * 0.01f, 0, -5}, {0, 0, 1}, 0, INFINITY, 0xff, intel_ray_flags_force_opaque};
      intel_ray_query_t query = intel_ray_query_init(ray, scene);
      intel_ray_query_start_traversal(query);
      intel_ray_query_sync(query);
      depths[i] = intel_get_hit_distance(query, intel_hit_type_committed_hit);  // INFINITY on a miss
      intel_ray_query_abandon(query);
    }
  )");
  Buffer depths = words(3);
  program.launch(3, {{"scene", scene}, {"depths", depths}}).value();
  EXPECT_THAT(depths.read<float>().value(), ElementsAre(testing::FloatEq(7), testing::FloatEq(7), INFINITY));
}

TEST_F(Manual, APipelineFindsItsRecords) {
  const std::string payload = "layout(location = 0) rayPayloadInEXT int value;";
  const Shader camera = glsl(R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Out { int results[]; };
    layout(location = 0) rayPayloadEXT int value;
    void main() {
      uint i = gl_LaunchIDEXT.x;
      traceRayEXT(scene, gl_RayFlagsNoOpaqueEXT, 0xff, i, 0, 1, vec3(0.25, 0.5, 1), 0, vec3(0, 0, -1), 2, 0);
      results[i] = value;
    })",
                             Stage::RayGeneration);
  const Shader sky = glsl(payload + "void main() { value = -1; }", Stage::Miss);
  const Shader shadow = glsl(payload + "void main() { value = -2; }", Stage::Miss);
  const Shader surface =
      glsl(payload + "layout(shaderRecordEXT) buffer R { int own; }; void main() { value = own; }",
           Stage::ClosestHit);
  const Shader cutout = glsl("void main() { ignoreIntersectionEXT; }", Stage::AnyHit);
  const Shader sphere = glsl("void main() {}", Stage::Intersection);
  const int oak = 5, leaf = 6;

  Pipeline pipeline{.rayGeneration = {camera},
                    .miss = {{sky}, {shadow}},
                    .hitGroups = {{.closestHit = surface, .data = bytesOf(oak)},
                                  {.closestHit = surface, .anyHit = cutout, .data = bytesOf(leaf)},
                                  {.closestHit = surface, .intersection = sphere}}};
  Program program = Program::create(device, pipeline).value();

  Buffer out = words(2);
  program.launch(2, {{"scene", TopLevel::build(device, {{square()}}).value()}, {"results", out}}).value();
  EXPECT_THAT(out.read<int>().value(), ElementsAre(oak, -2));
}

TEST_F(Manual, ConstantsAndMacrosSpecialiseTheCode) {
  const Buffer out = this->words(1);
  const Arguments arguments{{"result", out}};
  const uint32_t width = 8, height = 16;
  const std::string text =
      "kernel void other() {} kernel void blur(global int* result) { *result = RADIUS * get_num_groups(1); }";
  const std::vector<uint32_t> words = rl::test::compileGlsl(R"(
    layout(constant_id = 0) const int count = 1;
    layout(constant_id = 1) const float gamma = 1;
    layout(binding = 0) buffer Out { float result; };
    void main() { result = count * gamma; })");

  Shader shader =
      Shader::fromSpirv(words, {.entryPoint = "main", .constants = {{0, 64}, {"gamma", 2.2}}}).value();
  Shader kernel = Shader::fromOpenCl(text, {.kernel = "blur", .defines = {"RADIUS=3"}}).value();
  Program::create(device, kernel)
      .value()
      .launch({width, height}, arguments, {.groupSize = Extent(8, 8)})
      .value();

  EXPECT_THAT(out.read<int>().value(), ElementsAre(3 * 2));
  Program::create(device, shader).value().launch(1, arguments).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(64 * 2.2f));
}

}  // namespace
}  // namespace raylathe::test
