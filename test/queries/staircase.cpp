#include "queries/staircase.h"

namespace rl::test {
namespace {

constexpr uint32_t kWorkgroups = 3;

constexpr const char* kDeclarations = R"(
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Rows { float rows[][32]; };
layout(binding = 2) uniform accelerationStructureEXT nothing;
#define lane (gl_LocalInvocationIndex % 8u)

// A row starts with its length.
void emit(float value) { rows[gl_GlobalInvocationID.x][uint(++rows[gl_GlobalInvocationID.x][0])] = value; }
void emit(bool value) { emit(float(value)); }

void start(rayQueryEXT q, uint column, uint flags) {
  rayQueryInitializeEXT(q, scene, flags, 0xffu, vec3(column + 0.5, 0, 0), 0.0, vec3(0, 0, 1), 50.0);
}
void start(rayQueryEXT q, uint column) { start(q, column, 0u); }
void startAtBox(rayQueryEXT q, uint flags) {
  rayQueryInitializeEXT(q, scene, flags, 0xffu, vec3(lane + 0.5, 200, 0), 0.0, vec3(0, 0, 1), 50.0);
}

uint candidate(rayQueryEXT q) { return rayQueryGetIntersectionPrimitiveIndexEXT(q, false); }
uint status(rayQueryEXT q) { return rayQueryGetIntersectionTypeEXT(q, true); }
float reach(rayQueryEXT q) { return rayQueryGetIntersectionTEXT(q, true); }

// One bit for each candidate that is left.
uint rest(rayQueryEXT q) {
  uint seen = 0u;
  while (rayQueryProceedEXT(q)) seen += 1u << candidate(q);
  return seen;
}

void acceptAll(rayQueryEXT q) {
  while (rayQueryProceedEXT(q)) rayQueryConfirmIntersectionEXT(q);
}
)";

Scene staircase() {
  Part steps{.flags = abi::kGeometryNoDuplicateAnyHit};
  for (int step = 0; step < 8; ++step) {
    auto k = float(step);
    steps.addTriangle({k, -1, 8 - k}, {k + 64, -1, 8 - k}, {k, 63, 8 - k});
  }
  Part box{.boxes = {{{{0, 199, 2}, {8, 201, 3}}}}, .flags = abi::kGeometryNoDuplicateAnyHit};
  return {{{steps}, {box}}, {{.mesh = 0, .customIndex = 77}, {.mesh = 1, .customIndex = 99}}};
}

}  // namespace

void Staircase::check(const std::string& code, const std::function<Row(int)>& expected,
                      uint32_t workgroupSize) {
  Rig rig(GetParam());
  rig.bind(0, rig.build(staircase()));
  auto rows = rig.bindOutput<std::array<float, 32>>(1, kWorkgroups * workgroupSize);
  rig.bind(2, abi::StructureDescriptor{});
  rig.dispatch("layout(local_size_x = " + std::to_string(workgroupSize) + ") in;" + kDeclarations + code,
               {kWorkgroups, 1, 1});
  for (size_t id = 0; id < rows.size(); ++id)
    ASSERT_EQ(rowIn(rows[id]), expected(int(id % workgroupSize))) << "invocation " << id;
}

}  // namespace rl::test
