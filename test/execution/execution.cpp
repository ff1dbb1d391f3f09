#include "execution/execution.h"

#include <cmath>

namespace rl::test {
namespace {

// An invocation's row starts with its count.
constexpr uint32_t kRowSize = 512;

constexpr const char* kPrelude = R"(
  layout(local_size_x = WORKGROUP_SIZE) in;
  layout(binding = 31) writeonly buffer Output { uint outputs[]; };
  #define id gl_GlobalInvocationID.x
  uint emitted = 0;
  void emit(uint x) { outputs[ROW_SIZE * id + ++emitted] = x; outputs[ROW_SIZE * id] = emitted; }
  void emit(int x) { emit(uint(x)); }
  void emit(bool x) { emit(uint(x)); }
  void emit(float x) { emit(floatBitsToUint(x)); }
  #define EMIT(V) void emit(V x) { [[unroll]] for (int i = 0; i < x.length(); ++i) emit(x[i]); }
  EMIT(uvec2) EMIT(uvec3) EMIT(uvec4) EMIT(ivec2) EMIT(ivec3) EMIT(ivec4) EMIT(vec2) EMIT(vec3) EMIT(vec4)
  uint hash(uint x) {
    x = (x ^ 0x9e3779b9u) * 0x85ebca6bu;
    x = (x ^ x >> 15) * 0xc2b2ae35u;
    return x ^ x >> 16;
  }
)";

}  // namespace

std::vector<Words> Execution::run(const std::string& shader, Grid grid,
                                  const std::map<uint32_t, uint64_t>& specialization) {
  std::string prelude = substitute(substitute(kPrelude, "ROW_SIZE", std::to_string(kRowSize)),
                                   "WORKGROUP_SIZE", std::to_string(grid.workgroupSize));
  std::vector<Words> emitted(grid.workgroupSize * grid.workgroups);
  auto rows = rig_.bindOutput<std::array<uint32_t, kRowSize>>(31, emitted.size());
  rig_.dispatch(*rig_.compile(compileGlsl(prelude + shader), specialization), {grid.workgroups, 1, 1});
  for (size_t id = 0; id < emitted.size(); ++id) {
    if (rows[id][0] >= kRowSize) throw std::runtime_error("an invocation emitted too much");
    emitted[id].assign(rows[id].begin() + 1, rows[id].begin() + 1 + rows[id][0]);
  }
  return emitted;
}

void Execution::expectEach(const std::vector<Words>& emitted,
                           const std::function<Words(uint32_t)>& expected) {
  for (uint32_t id = 0; id < emitted.size(); ++id)
    ASSERT_THAT(emitted[id], testing::ElementsAreArray(expected(id))) << "invocation " << id;
}

void Execution::expectEachNear(const std::vector<Words>& emitted, double tolerance,
                               const std::function<std::vector<double>(uint32_t)>& expected) {
  for (uint32_t id = 0; id < emitted.size(); ++id) {
    std::vector<double> exact = expected(id);
    ASSERT_EQ(emitted[id].size(), exact.size()) << "invocation " << id;
    for (size_t i = 0; i < exact.size(); ++i)
      ASSERT_NEAR(floatOf(emitted[id][i]), exact[i], tolerance * std::max(1.0, std::abs(exact[i])))
          << "value " << i << " of invocation " << id;
  }
}

}  // namespace rl::test
