#include "library/fixture.h"

namespace raylathe::test {
namespace {

// Ray i goes down from (i + 0.25, 0.5, 10). A box counts as hit at a distance of 1.
class Structures : public Library {
 protected:
  Result<std::vector<float>> distances(const TopLevel& scene, size_t rays, uint32_t flags = 0) {
    Buffer out = words(rays);
    if (Status done = probe_.launch(rays, {{"scene", scene}, {"results", out}, {"flags", flags}}); !done)
      return done.error();
    return out.read<float>();
  }

 private:
  Program probe_ = compute(R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Out { float results[]; };
    layout(push_constant) uniform Constants { uint flags; };
    void main() {
      uint i = gl_GlobalInvocationID.x;
      rayQueryEXT q;
      rayQueryInitializeEXT(q, scene, flags, 1, vec3(i + 0.25, 0.5, 10), 0, vec3(0, 0, -1), 100);
      while (rayQueryProceedEXT(q))
        if (rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionAABBEXT)
          rayQueryGenerateIntersectionEXT(q, 1);
      if (rayQueryGetIntersectionTypeEXT(q, true) != 0)
        results[i] = rayQueryGetIntersectionTEXT(q, true) + 100 * rayQueryGetIntersectionInstanceCustomIndexEXT(q, true);
    })");
};

TEST_F(Structures, HoldInstancesOfTrianglesAndBoxesWhoseHandlesAreGone) {
  auto build = [&] {
    const float bounds[] = {0, 0, 0, 1, 1, 1}, spaced[] = {0, 0, 2, -1, 2, 0, 2, -1, 0, 2, 2};
    std::vector<Instance> instances(5, placed(square(), 0));
    instances[1] = placed(BottomLevel::build(device, {Boxes{bounds}}).value(), 1);
    instances[2] =
        placed(BottomLevel::build(device, {Triangles{.vertices = spaced, .stride = 4}}).value(), 2);
    instances[2].customIndex = 3;
    instances[3] = placed(instances[0].model, 4);
    instances[3].mask = 2;
    instances[4] = placed(instances[0].model, 5);
    instances[4].opacity = Instance::Opacity::NotOpaque;
    return TopLevel::build(device, instances).value();
  };
  EXPECT_THAT(distances(build(), 6).value(), ElementsAre(10, 1, 308, 308, 0, 0));
  EXPECT_THAT(distances(TopLevel::build(device, {}).value(), 1).value(), ElementsAre(0));
}

TEST_F(Structures, FaceAsTheirInstancesSay) {
  constexpr uint32_t kCullBackFaces = 0x10, kCullFrontFaces = 0x20;
  std::vector<Instance> instances{placed(square(), 0), placed(square(), 1), placed(square(), 2)};
  instances[1].flipsFacing = true;
  instances[2].disablesFaceCulling = true;
  TopLevel scene = TopLevel::build(device, instances).value();
  EXPECT_THAT(distances(scene, 3, kCullBackFaces).value(), ElementsAre(10, 0, 10));
  EXPECT_THAT(distances(scene, 3, kCullFrontFaces).value(), ElementsAre(0, 10, 10));
}

TEST_F(Structures, FollowARefitOnceTheTopLevelHas) {
  BottomLevel model = square({.refittable = true});
  TopLevel scene = TopLevel::build(device, {placed(model, 0)}).value();
  const float moved[] = {1, 0, 4, 2, 0, 4, 2, 1, 4, 1, 1, 4};
  model.refit({Triangles{moved, kSquareIndices}}).value();
  EXPECT_THAT(errorOf(distances(scene, 3)), HasSubstr("must be refitted too"));
  scene.refit({placed(model, 1, 1)}).value();
  EXPECT_THAT(distances(scene, 3).value(), ElementsAre(0, 0, 5));
  scene.refit({placed(square(), 0)}).value();
  EXPECT_THAT(distances(scene, 3).value(), ElementsAre(10, 0, 0));

  const uint32_t otherIndices[] = {0, 1, 3, 1, 2, 3};
  EXPECT_THAT(errorOf(model.refit({Triangles{moved, otherIndices}})), HasSubstr("must stay"));
  EXPECT_THAT(errorOf(square().refit({Triangles{moved, kSquareIndices}})), HasSubstr("refittable"));
  EXPECT_THAT(errorOf(scene.refit({})), HasSubstr("cannot be refitted to 0"));
}

TEST_F(Library, ARefitCannotShowWhatANanHid) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  std::array<float, 18> floats{};
  for (const Geometries& model : {Geometries{Triangles{floats}}, Geometries{Boxes{floats}}}) {
    floats[6] = nan;
    BottomLevel level = BottomLevel::build(device, model, {.refittable = true}).value();
    floats[0] += 1;
    EXPECT_TRUE(level.refit(model));
    floats[6] = 0;
    EXPECT_THAT(errorOf(level.refit(model)), HasSubstr("NaNs must stay"));
  }
}

TEST_F(Library, BuildsRefuseMalformedGeometry) {
  std::span<const float> floats = kSquare;
  const uint32_t wild[] = {0, 1, 4};
  std::pair<Geometries, const char*> cases[] = {
      {{Triangles{floats, wild}}, "geometry 0: it has the index 4, but only 4 vertices"},
      {{Triangles{floats}}, "4 corners"},
      {{Triangles{floats.first(10)}}, "middle of a vertex"},
      {{Triangles{.vertices = floats, .stride = 0}}, "stride of 0"},
      {{Triangles{.vertices = floats.first(9), .endVertices = floats}}, "end vertices"},
      {{Boxes{floats}, Boxes{floats.first(7)}}, "geometry 1: its 7 floats"},
      {{Boxes{floats}, Triangles{floats.first(9)}}, "mixes triangles and boxes"}};
  for (const auto& [geometries, complaint] : cases)
    EXPECT_THAT(errorOf(BottomLevel::build(device, geometries)), HasSubstr(complaint));
  EXPECT_THAT(errorOf(TopLevel::build(device, {{.model = square(), .customIndex = 1 << 24}})),
              HasSubstr("custom index"));
  EXPECT_THAT(errorOf(TopLevel::build(Device::open().value(), {{square()}})), HasSubstr("another device"));
}

class Pipelines : public Library {
 protected:
  static Shader shader(Stage stage, const std::string& declarations, const std::string& body) {
    return glsl(declarations +
                    "layout(shaderRecordEXT) buffer Record { int own; int pad[8]; int far; };\n"
                    "void main() {" +
                    body + "}",
                stage);
  }

  static constexpr const char* kPayload = "layout(location = 0) rayPayloadInEXT int value;";
  Shader entry = shader(Stage::RayGeneration, R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Out { int results[]; };
    layout(location = 0) rayPayloadEXT int value;
    layout(location = 1) callableDataEXT int called;)",
                        R"(
    traceRayEXT(scene, 0, 0xff, 0, 1, 1, vec3(gl_LaunchIDEXT.x + 0.25, 0.5, 10), 0, vec3(0, 0, -1), 100, 0);
    executeCallableEXT(0, 1);
    results[gl_LaunchIDEXT.x] = own + called + value;)");
  Shader miss = shader(Stage::Miss, kPayload, "value = -own;");
  Shader callable =
      shader(Stage::Callable, "layout(location = 1) callableDataInEXT int called;", "called = own;");
};

TEST_F(Pipelines, FindTheirShadersAndRecordsInTheTables) {
  Shader hit =
      shader(Stage::ClosestHit, std::string(kPayload) + "layout(push_constant) uniform P { int bonus; };",
             "value = own + far + bonus;");
  Shader ignore = shader(Stage::AnyHit, "", "if (own == 3) ignoreIntersectionEXT;");
  Shader intersect = shader(Stage::Intersection, "", "reportIntersectionEXT(1, 0);");
  Pipeline pipeline{
      .rayGeneration = {entry, bytesOf(1000)},
      .miss = {{miss, bytesOf(1)}, {miss, bytesOf(2)}},
      .hitGroups = {{.closestHit = hit, .data = bytesOf(1)},
                    {.closestHit = hit, .data = bytesOf(std::array{2, 0, 0, 0, 0, 0, 0, 0, 0, 20})},
                    {.closestHit = hit, .anyHit = ignore, .data = bytesOf(3)},
                    {.closestHit = hit, .anyHit = ignore, .intersection = intersect, .data = bytesOf(4)}},
      .callable = {{callable, bytesOf(100)}}};
  const float bounds[] = {0, 0, 0, 1, 1, 1};
  BottomLevel leaf =
      BottomLevel::build(device, {Triangles{.vertices = kSquare, .indices = kSquareIndices, .opaque = false}})
          .value();
  std::vector<Instance> instances{placed(leaf, 0), placed(leaf, 1), placed(leaf, 2),
                                  placed(BottomLevel::build(device, {Boxes{bounds}}).value(), 3)};
  for (uint32_t i = 0; i < instances.size(); ++i) instances[i].firstHitGroup = i;

  Buffer out = words(5);
  Arguments arguments{{"scene", TopLevel::build(device, instances).value()}, {"results", out}, {"bonus", 50}};
  Program::create(device, pipeline).value().launch(5, arguments).value();
  EXPECT_THAT(out.read<int>().value(), ElementsAre(1151, 1172, 1098, 1154, 1098));

  pipeline.miss.pop_back();
  EXPECT_THAT(errorOf(Program::create(device, pipeline).value().launch(5, arguments)),
              HasSubstr("miss record 1"));
}

TEST_F(Pipelines, RefuseShadersThatDoNotFit) {
  EXPECT_THAT(errorOf(Program::create(device, {.rayGeneration = {entry}, .miss = {{callable}}})),
              HasSubstr("stage miss"));
  EXPECT_THAT(errorOf(Program::create(device, entry)), HasSubstr("stage compute"));
  EXPECT_THAT(errorOf(Program::create(device, {.rayGeneration = {entry, Bytes(5000)}})),
              HasSubstr("shader record"));
  Shader clashing = shader(Stage::Miss, "layout(binding = 0) buffer Counter { int count; };", "count = 1;");
  EXPECT_THAT(errorOf(Program::create(device, {.rayGeneration = {entry}, .miss = {{clashing}}})),
              HasSubstr("clashes with 'scene'"));
}

}  // namespace
}  // namespace raylathe::test
