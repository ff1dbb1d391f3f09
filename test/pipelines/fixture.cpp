#include "pipelines/fixture.h"

#include "runtime/settings.h"

namespace rl::test {
namespace {

// Each stage but intersection also has `Payload p` at location 0: its own, or the one that it was given.
constexpr const char* kPrelude = R"(
  #ifndef Payload
  #define Payload vec4
  #endif
  layout(binding = 0) uniform accelerationStructureEXT scene;
  layout(binding = 1) buffer Rows { float rows[][256]; };  // each starts with its length
  layout(binding = 2) uniform accelerationStructureEXT nothing;
  #define id (gl_LaunchIDEXT.x + gl_LaunchSizeEXT.x * (gl_LaunchIDEXT.y + gl_LaunchSizeEXT.y * gl_LaunchIDEXT.z))

  void emit(float x) { rows[id][uint(++rows[id][0])] = x; }
  void emit(uint x) { emit(float(x)); }
  void emit(int x) { emit(float(x)); }
  void emit(bool x) { emit(float(x)); }
  void emit(vec2 v) { emit(v.x); emit(v.y); }
  void emit(vec3 v) { emit(v.xy); emit(v.z); }
  void emit(vec4 v) { emit(v.xyz); emit(v.w); }

  const vec3 up = vec3(0, 0, 1);
  #define TRACE(flags, record, location) \
    traceRayEXT(scene, flags, 0xffu, record, 1u, 0u, vec3(0), 0.0, up, 100.0, location)
  #define MISS(record, location) traceRayEXT(scene, 0u, 0xffu, 0u, 0u, record, vec3(0), 0.0, -up, 100.0, location)
  #define RECORD(members) layout(shaderRecordEXT, std430) buffer Record { members; };
)";

std::string payloadOf(Stage stage) {
  if (stage == Stage::Intersection) return "";
  std::string kind = stage == Stage::RayGeneration ? "rayPayloadEXT"
                     : stage == Stage::Callable    ? "callableDataInEXT"
                                                   : "rayPayloadInEXT";
  return "layout(location = 0) " + kind + " Payload p;\n";
}

}  // namespace

Part wall(float z, uint32_t flags) {
  Part part{.flags = flags};
  part.addTriangle({-1, -1, z}, {-1, 255, z}, {255, -1, z});
  return part;
}

Part slab(float near, float far, uint32_t flags) {
  return {.boxes = {{{{-1, -1, near}, {255, 255, far}}}}, .flags = flags};
}

Pipelines::Pipelines() : rig_(valueOf(openDevice({GetParam(), 2, /*checksEachPass=*/true}))) {}

Launch& Pipelines::build(const Tables& tables) {
  rig_.bind(0, rig_.build(scene_));
  rows_ = rig_.bindOutput<std::array<float, kRowSize>>(1, size_t{size_[0]} * size_[1] * size_[2]);
  rig_.bind(2, abi::StructureDescriptor{});
  pipeline_.emplace(rig_, tables, [&](const std::string& text, Stage stage) {
    bool hasMain = text.find("void main") != std::string::npos;
    return compileGlsl(
        declarations_ + kPrelude + payloadOf(stage) + (hasMain ? text : "void main() {" + text + "}"), stage);
  });
  pipeline_->launch.size = size_;
  return pipeline_->launch;
}

Status Pipelines::tryRun() {
  for (auto& emitted : rows_) emitted[0] = 0;
  return rig_.tryLaunch(*pipeline_->pipeline, pipeline_->launch);
}

std::vector<Row> Pipelines::run() {
  require(tryRun());
  std::vector<Row> rows;
  std::ranges::transform(rows_, std::back_inserter(rows), rowIn);
  return rows;
}

void Pipelines::expectEach(const std::function<Row(int)>& expected) {
  std::vector<Row> rows = run();
  for (int id = 0; id < std::ssize(rows); ++id)
    ASSERT_THAT(rows[id], testing::Pointwise(testing::DoubleNear(1e-4), expected(id))) << "invocation " << id;
}

void Pipelines::expectAll(const Row& expected) {
  expectEach([&](int) { return expected; });
}

}  // namespace rl::test
