#include "pipelines/fixture.h"

namespace rl::test {
namespace {

constexpr const char* kMaskExtension = "#extension GL_EXT_ray_cull_mask : require\n";

constexpr const char* kLaunch = "emit(vec3(gl_LaunchIDEXT)); emit(vec3(gl_LaunchSizeEXT));";
constexpr const char* kRay = R"(
  emit(gl_WorldRayOriginEXT); emit(gl_WorldRayDirectionEXT); emit(gl_RayTminEXT); emit(gl_RayTmaxEXT);
  emit(gl_IncomingRayFlagsEXT); emit(gl_CullMaskEXT);)";
constexpr const char* kObject = R"(
  emit(gl_InstanceID); emit(gl_InstanceCustomIndexEXT); emit(gl_GeometryIndexEXT); emit(gl_PrimitiveID);
  emit(gl_ObjectRayOriginEXT); emit(gl_ObjectRayDirectionEXT);
  for (int column = 0; column < 4; ++column) emit(gl_ObjectToWorldEXT[column]);
  for (int row = 0; row < 3; ++row) emit(gl_WorldToObject3x4EXT[row]);)";
constexpr const char* kHit = "emit(gl_HitKindEXT); emit(weights);";

// Starts at x = 10 - 2 (id + 1), which is y = id + 1 in object space.
constexpr const char* kTrace = R"(
  traceRayEXT(scene, gl_RayFlagsCullOpaqueEXT, 0x1234, 0, 0, 0, vec3(8 - 2.0 * id, 32, 2), 0.25, 2 * up, 50, 0);)";
// Overwrites whatever the first trace left.
constexpr const char* kOtherTrace =
    "traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0x80, 0, 0, 1, vec3(3, 4, 0), 0, up, 9, 0);";

Row operator+(Row first, const Row& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Row launchValues(int id) { return row(id % 3, id / 3 % 2, id / 6, 3, 2, 2); }
Row rayValues(int id, double tMax) {
  return launchValues(id) + row(8 - 2 * id, 32, 2, 0, 0, 2, 0.25, tMax, 0x40, 0x34);
}
Row objectValues(int id) {
  return row(1, 0xabcdef, 2, 1) + row(3, id + 1, -0.5, 0, 0, 0.25) +
         row(0, 4, 0, -2, 0, 0, 0, 0, 8, 10, 20, 6) + row(0, 0.25, 0, -5, -0.5, 0, 0, 5, 0, 0, 0.125, -0.75);
}

std::string shader(std::initializer_list<const char*> parts) {
  std::string body;
  for (const char* part : parts) body += part;
  return "void main() {" + body + "}";
}

std::string hitShader(std::initializer_list<const char*> parts) {
  return "hitAttributeEXT vec2 weights;" + shader(parts);
}

class BuiltIns : public Pipelines {
 protected:
  BuiltIns() {
    declarations_ = kMaskExtension;
    size_ = {3, 2, 2};
  }

  // The ray meets primitive 1 of geometry 2 of instance 1, which `target` becomes.
  void place(const Part& decoy, const Part& target) {
    Part both = decoy;
    both.flags = kNotOpaque;
    if (target.boxes.empty())
      both.addTriangle(target.vertices[0], target.vertices[1], target.vertices[2]);
    else
      both.boxes.push_back(target.boxes[0]);
    scene_ = {{{wall(1)}, {decoy, decoy, both}},
              {{.mesh = 0, .mask = 0x80, .tableOffset = 1},
               {.mesh = 1,
                .transform = {0, -2, 0, 10, 4, 0, 0, 20, 0, 0, 8, 6},
                .mask = 4,
                .customIndex = 0xabcdef}}};
  }
};
RL_ON_EACH_TARGET(BuiltIns);

TEST_P(BuiltIns, OfTriangleHitsEvenAfterANestedTrace) {
  place(wall(-9), wall(1));
  Launch& launch = build(
      {{kTrace},
       {},
       {{hitShader({kOtherTrace, kLaunch, kRay, kObject, kHit}), hitShader({kLaunch, kRay, kObject, kHit})},
        {}}});
  launch.maxRecursionDepth = 2;
  launch.skipFlags = abi::kRaySkipProcedural;  // which must not show in the ray's flags
  expectEach([](int id) {
    Row hit = rayValues(id, 6) + objectValues(id) + row(254, (id + 2) / 256., 4 / 256.);
    return hit + hit;
  });
}

TEST_P(BuiltIns, OfProceduralHitsEvenAfterANestedTrace) {
  place(slab(-9, -8), slab(0, 2));
  const char* report = "weights = vec2(id, -1); reportIntersectionEXT(7, 127);";
  build({{kTrace},
         {},
         {{hitShader({kOtherTrace, kLaunch, kRay, kObject, kHit}), hitShader({kLaunch, kRay, kObject, kHit}),
           hitShader({kLaunch, kRay, kObject, report})},
          {}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) {
    Row hit = rayValues(id, 7) + objectValues(id) + row(127, id, -1);
    return rayValues(id, 50) + objectValues(id) + hit + hit;
  });
}

TEST_P(BuiltIns, OfRayGenerationMissAndCallableShaders) {
  scene_.instances = {{.mask = 0x80}};
  build({{"layout(location = 1) callableDataEXT uint d;" +
          shader({kTrace, "executeCallableEXT(0, 1);", kLaunch})},
         {{shader({kOtherTrace, kLaunch, kRay})}},
         {{}},
         {{kLaunch}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) { return rayValues(id, 50) + launchValues(id) + launchValues(id); });
}

}  // namespace
}  // namespace rl::test
