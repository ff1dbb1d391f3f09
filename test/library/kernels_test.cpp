#include "library/fixture.h"

namespace raylathe::test {
namespace {

using testing::AllOf;
using Kernels = Library;

TEST_F(Kernels, TakeArgumentsByNameAndListThemInErrors) {
  Program program = kernel(R"(
    typedef struct { char tag; float3 shift; } Move;
    kernel void idle() {}
    kernel void mirror(global float* values, local float* tile, Move move, ushort2 pair) {
      tile[get_local_id(0)] = values[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      values[get_global_id(0)] = SIGN * tile[get_local_size(0) - 1 - get_local_id(0)] + move.shift.z + move.tag + pair.y;
    })",
                           {.kernel = "mirror", .defines = {"SIGN=-1"}});
  Buffer values = bufferOf<float>({1, 2, 3, 4});
  const Arguments good{
      {"values", values}, {"tile", LocalMemory{8}}, {"move", {10, 0, 0, 0.5}}, {"pair", {0, 100}}};
  program.launch(4, good, {.groupSize = 2}).value();
  EXPECT_THAT(values.read<float>().value(), ElementsAre(108.5, 109.5, 106.5, 107.5));

  std::tuple<const char*, Argument, const char*> cases[] = {
      {"tile", {}, "'tile' is missing"},
      {"tile", 8, "size of local memory"},
      {"pair", {0, 65536}, "out of the range of uint16"},
      {"move", bytesOf(1), "takes 32 bytes"},
      {"values", 0, "takes a buffer"},
      {"values", TopLevel::build(device, {}).value(), "takes a buffer"},
      {"values", bufferOf<double>({1, 2}), "made from float64"}};
  for (const auto& [name, argument, complaint] : cases) {
    Arguments arguments = good;
    arguments[name] = argument;
    EXPECT_THAT(errorOf(program.launch(4, arguments)),
                AllOf(HasSubstr(complaint),
                      HasSubstr("\n  global float* values\n  local float* tile\n  Move move\n")));
  }
}

TEST_F(Kernels, OfOneBuildShareTheirVariables) {
  const char* text = R"(
    global int total = 5;
    kernel void add() { atomic_inc(&total); }
    kernel void report(global int* out) { *out = total; })";
  std::vector<Shader> shaders = Shader::allFromOpenCl(text).value();
  Program::create(device, shaders[0]).value().launch(10, {}).value();
  Buffer out = words(1);
  Program::create(device, shaders[1]).value().launch(1, {{"out", out}}).value();
  EXPECT_THAT(out.read<int>().value(), ElementsAre(15));
  kernel(text, {.kernel = "report"}).launch(1, {{"out", out}}).value();
  EXPECT_THAT(out.read<int>().value(), ElementsAre(5));
}

TEST_F(Kernels, SeeTheirGridAndPrint) {
  Program program = kernel(R"(
    kernel void show() { printf("%u:%u,%u ", get_work_dim(), (uint)get_global_id(0), (uint)get_global_id(1)); })");
  std::string printed;
  program.launch({2, 1}, {}, {.offset = {5, 7}, .print = [&](std::string_view text) { printed += text; }})
      .value();
  EXPECT_EQ(printed, "2:5,7 2:6,7 ");
  EXPECT_THAT(errorOf(program.launch(4, {}, {.groupSize = Extent(2, 2)})), HasSubstr("more dimensions"));
}

TEST_F(Kernels, MeetMovingTrianglesWhereTheyAreAtTheRaysTime) {
  Program program = kernel(R"(
    typedef struct { intel_float3 origin, direction; float tmin, tmax; uint mask; intel_ray_flags_t flags; float time; }
      intel_ray_mblur_desc_t;
    intel_ray_query_t intel_ray_query_init_mblur(intel_ray_mblur_desc_t, intel_raytracing_acceleration_structure_t);
    kernel void probe(intel_raytracing_acceleration_structure_t scene, global float* distances) {
      intel_ray_mblur_desc_t ray = {{1.25f, 0.5f, 10}, {0, 0, -1}, 0, 100, 0xff, 0, get_global_id(0) / 4.0f};
      intel_ray_query_t query = intel_ray_query_init_mblur(ray, scene);
      intel_ray_query_start_traversal(query);
      intel_ray_query_sync(query);
      distances[get_global_id(0)] =
          intel_has_committed_hit(query) ? intel_get_hit_distance(query, intel_hit_type_committed_hit) : 0;
      intel_ray_query_abandon(query);
    })");
  // At time t the square covers x from 1.5 t to 1.5 t + 1, at the height z = 4 t.
  float start[12], end[12];
  for (int i = 0; i < 12; ++i) end[i] = (start[i] = kSquare[i]) + std::array{1.5f, 0.f, 4.f}[i % 3];
  Geometries moving{Triangles{.vertices = start, .indices = kSquareIndices, .endVertices = end}};
  BottomLevel model = BottomLevel::build(device, moving, {.refittable = true}).value();
  TopLevel scene = TopLevel::build(device, {{model}}).value();
  Buffer out = words(5);
  program.launch(5, {{"scene", scene}, {"distances", out}}).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(0, 9, 8, 7, 0));

  std::swap(start, end);
  model.refit(moving).value();
  scene.refit({{model}}).value();
  program.launch(5, {{"scene", scene}, {"distances", out}}).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(0, 7, 8, 9, 0));

  TopLevel lean = TopLevel::build(device, {{square({.servesKernels = false})}}).value();
  EXPECT_THAT(errorOf(program.launch(5, {{"scene", lean}, {"distances", out}})), HasSubstr("serve kernels"));
}

}  // namespace
}  // namespace raylathe::test
