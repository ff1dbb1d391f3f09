// Ray queries and subgroup operations inside ray-tracing stages.
#include "pipelines/fixture.h"

namespace rl::test {
namespace {

// Traces meet a wall with mask 1 and a box with mask 2. Queries see walls at t = 1 to 5.
class Inside : public Pipelines {
 protected:
  Inside() {
    scene_ = {{{wall(1, kNotOpaque)}, {slab(0.5, 2, kNotOpaque)}, {}},
              {{.mesh = 0, .mask = 1}, {.mesh = 1, .mask = 2, .tableOffset = 1}, {.mesh = 2, .mask = 4}}};
    for (int z = 1; z <= 5; ++z) scene_.meshes[2].push_back(wall(float(z), kNotOpaque));
    declarations_ = R"(
      #define TRACE_MASK(mask) traceRayEXT(scene, 0u, mask, 0u, 0u, 0u, vec3(0), 0.0, up, 100.0, 0)
      #define START(q, walls) rayQueryInitializeEXT(q, scene, 0u, 4u, vec3(0), 0.0, up, (walls) + 0.5)
      #define BIT(q) (1u << rayQueryGetIntersectionGeometryIndexEXT(q, false)))";
  }

  // Runs `probe()` in each stage: seven times in all, and in the intersection shader after a report.
  void probeEveryStage(const std::string& probe) {
    std::string calls = probe + "void main() { probe(); }";
    build({{probe + R"(layout(location = 1) callableDataEXT uint d;
                       void main() { TRACE_MASK(0); TRACE_MASK(1); TRACE_MASK(2); executeCallableEXT(0, 1); probe(); })"},
           {{calls}},
           {{calls, calls}, {"", calls, probe + "void main() { reportIntersectionEXT(1, 0); probe(); }"}},
           {{calls}}});
  }

  static constexpr int kProbes = 7;
};
RL_ON_EACH_TARGET(Inside);

TEST_P(Inside, EveryStageRunsAQuery) {
  probeEveryStage(R"(
    void probe() {
      rayQueryEXT q;
      START(q, id % 6);
      uint seen = 0;
      while (rayQueryProceedEXT(q)) seen += BIT(q);
      emit(seen);
    })");
  expectEach([](int id) { return Row(kProbes, (1 << id % 6) - 1); });
}

TEST_P(Inside, AQueryResumesAfterATraceWhoseCalleeRanItsOwn) {
  const std::string walk = R"(
    uint walk(uint walls, bool traces) {
      rayQueryEXT q;
      START(q, walls);
      uint seen = 0;
      while (rayQueryProceedEXT(q)) {
        if (traces) TRACE_MASK(1);
        seen += BIT(q);
      }
      return seen;
    })";
  build({{walk + "void main() { p = vec4(0); emit(walk(id % 6, true)); emit(p.x); }"},
         {},
         {{walk + "void main() { ++p.y; p.z = walk(3, p.y == 1); p.x += p.z; --p.y; }"}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) { return row((1 << id % 6) - 1, id % 6 * (7 + 3 * 7)); });
}

TEST_P(Inside, AQueryChosenByEachLaneSurvivesTracesAndThePipelinesSkipFlags) {
  build({{R"(rayQueryEXT q[2];
             START(q[0], 2); START(q[1], 4);
             TRACE_MASK(0);
             uint chosen = uint(p.x), seen = 0;
             while (rayQueryProceedEXT(q[chosen])) {
               TRACE_MASK(0);
               seen += BIT(q[chosen]);
               if (BIT(q[chosen]) == 1) rayQueryTerminateEXT(q[1 - chosen]);
             }
             emit(seen); emit(rayQueryProceedEXT(q[0]) || rayQueryProceedEXT(q[1]));)"},
         {{"p.x = id % 2;"}}})
      .skipFlags = abi::kRaySkipTriangles;
  expectEach([](int id) { return row(id % 2 ? 15 : 3, false); });
}

TEST_P(Inside, QueriesInCandidateShadersLeaveTheTraceAlone) {
  const std::string nearest = R"(
    float nearest(float start) {
      rayQueryEXT q;
      rayQueryInitializeEXT(q, scene, gl_RayFlagsOpaqueEXT, 4, vec3(0), start, up, 9);
      rayQueryProceedEXT(q);
      return rayQueryGetIntersectionTEXT(q, true);
    })";
  build({{"TRACE_MASK(2);"},
         {},
         {{},
          {"hitAttributeEXT float a; void main() { emit(gl_HitTEXT); emit(gl_HitKindEXT); emit(a); "
           "emit(gl_InstanceID); }",
           nearest + "void main() { if (nearest(gl_HitTEXT - 0.5) < 1.5 + id % 4) ignoreIntersectionEXT; }",
           nearest + R"(hitAttributeEXT float a;
                        void main() {
                          for (int i = 4; i >= 0; --i) { a = 10 * i; reportIntersectionEXT(nearest(i + 0.5), i); }
                        })"}}});
  expectEach([](int id) { return row(2 + id % 4, 1 + id % 4, 10 + id % 4 * 10, 1); });
}

// Which invocations share a subgroup is open, so the probe checks that the operations agree with each other.
TEST_P(Inside, SubgroupOperationsAgreeInEveryStage) {
  size_ = {13, 9, 1};
  probeEveryStage(R"(
    void probe() {
      uvec4 lanes = subgroupBallot(true);
      uint sum = 0, below = 0;
      for (uint lane = 0; lane < gl_SubgroupSize; ++lane) {
        if (!subgroupBallotBitExtract(lanes, lane)) continue;
        uint other = subgroupShuffle(id, lane);
        sum += other;
        if (lane < gl_SubgroupInvocationID) below += other;
      }
      emit(sum == subgroupAdd(id) && below == subgroupExclusiveAdd(id) &&
           subgroupShuffle(id, gl_SubgroupInvocationID) == id && gl_SubgroupEqMask.x == 1 << gl_SubgroupInvocationID &&
           subgroupElect() == (subgroupBallotFindLSB(lanes) == gl_SubgroupInvocationID));
    })");
  expectAll(Row(kProbes, true));
}

TEST_P(Inside, ASubgroupMeetsAgainAfterAQueryThatPartedIt) {
  build({{"TRACE_MASK(1);"}, {}, {{R"(uint before = subgroupAdd(id), lane = gl_SubgroupInvocationID;
              rayQueryEXT q;
              START(q, id % 6);
              if (id % 4 != 0) while (rayQueryProceedEXT(q));
              emit(subgroupAdd(id) == before && lane == gl_SubgroupInvocationID);)"}}});
  expectAll(row(true));
}

TEST_P(Inside, ElectedLanesCountEveryInvocationOnceAfterDivergentTraces) {
  size_ = {37, 11, 1};
  std::span<uint32_t> total = rig_.bindOutput<uint32_t>(3, 1);
  build({{R"(layout(binding = 3) buffer Total { uint total; };
             void main() {
               for (uint i = 0; i < id % 4; ++i) {
                 if ((id + i) % 3 == 0) TRACE_MASK(1);
                 uint sum = subgroupAdd(id);
                 if (subgroupElect()) atomicAdd(total, sum);
               }
             })"},
         {},
         {{}}});
  run();
  uint32_t expected = 0;
  for (uint32_t id = 0; id < size_[0] * size_[1]; ++id) expected += id * (id % 4);
  EXPECT_EQ(total[0], expected);
}

}  // namespace
}  // namespace rl::test
