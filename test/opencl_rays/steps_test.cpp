// Single steps of a query, on a scene whose answers are plain to see.
#include <list>

#include "opencl_rays/fixture.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Rays start at (0.25, 0.5) and run along z.
Part wallAt(float z) {
  Part wall{.flags = 0};
  wall.addTriangle({0, 0, z}, {1, 0, z}, {0, 1, z});
  return wall;
}

class Steps : public RayKernel {
 protected:
  // The first bottom level is a wall at z = 4 that moves to z = 8, and the second a box from z = 1 to z = 20.
  // The scene holds the wall moved 1 along z, and the box.
  std::vector<float> say(const std::string& body, const std::string& version = "3.0") {
    Part box{.boxes = {{Point{-1, -1, 1}, Point{1, 1, 20}}}};
    Scene start{{{wallAt(4)}, {box}}, {{.mesh = 1}, {0, translation(0, 0, 1), 0, 0xff, 77}}}, end = start;
    end.meshes[0] = {wallAt(8)};
    auto [top, bottoms] = build(start, &end);
    programs_.push_back(buildProgram("#include \"steps.cl\"\nKERNEL {" + body + "}", {}, version));
    std::vector<float> said = run<float>(programs_.back(), {top, bottoms[0], bottoms[1]}, 64, 1);
    return {said.begin() + 1, said.begin() + 1 + int(said[0])};
  }

  void expectFailure(const std::string& body, const std::string& message) {
    EXPECT_THAT([&] { say(body); }, ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  }

 private:
  std::list<opencl::Program> programs_;
};

TEST_P(Steps, FirstHitEndsAtOnce) {
  EXPECT_THAT(say(R"(
    for (uint skips = intel_ray_flags_skip_triangles; skips <= intel_ray_flags_skip_procedural_primitives; skips *= 2) {
      intel_ray_query_t q = intel_ray_query_init(from(0, intel_ray_flags_accept_first_hit_and_end_search | skips), scene);
      SAY(step_on(q));
      intel_ray_query_commit_potential_hit(q);
      SAY(intel_has_committed_hit(q));
      SAY(step_on(q));
      SAY(intel_has_committed_hit(q));
      SAY(intel_get_hit_candidate(q, COMMITTED));
      SAY(step_on(q));
    })"),
              ElementsAre(1, 1, 0, 1, 1, 0, /**/ 1, 1, 0, 1, 0, 0));
}

TEST_P(Steps, OverrideCountsFromTheNextTraversal) {
  EXPECT_THAT(say(R"(
    for (int i = 0; i < 2; ++i) {
      intel_ray_query_t q = intel_ray_query_init(from(0, 0), i ? first : second);
      step_on(q);
      intel_ray_query_commit_potential_hit_override(q, 1.5f, (intel_float2){0.25f, 0.75f});
      SAY(intel_has_committed_hit(q));
      SAY(step_on(q));
      SAY(intel_get_hit_distance(q, COMMITTED));
      SAY(intel_get_hit_barycentrics(q, COMMITTED).x);
      SAY(intel_get_hit_barycentrics(q, COMMITTED).y);
      SAY(intel_get_hit_candidate(q, COMMITTED));
    })"),
              ElementsAre(0, 0, 1.5, 0.25, 0.75, 1, /**/ 0, 0, 1.5, 0.25, 0.75, 0));
}

TEST_P(Steps, MissesHaveNoHit) {
  EXPECT_THAT(say(R"(
    for (int i = 0; i < 2; ++i) {
      intel_ray_query_t q = intel_ray_query_init(from(30, 0), i ? scene : 0);
      SAY(step_on(q));
      intel_ray_query_commit_potential_hit_override(q, 1, (intel_float2){0, 0});
      SAY(finish(q));
      SAY(intel_has_committed_hit(q));
    })"),
              ElementsAre(0, INFINITY, 0, 0, INFINITY, 0));
}

TEST_P(Steps, GettersInEveryVersion) {
  for (const char* version : {"1.2", "2.0"})
    EXPECT_THAT(
        say(R"(
    _Static_assert(cl_intel_rt_production && sizeof(intel_ray_desc_t) == 40 && sizeof(intel_float4x3) == 48, "");
    _Static_assert(intel_ray_flags_none == 0 && intel_ray_flags_force_opaque == 1 &&
                   intel_ray_flags_force_non_opaque == 2 && intel_ray_flags_skip_closest_hit_shader == 8 &&
                   intel_ray_flags_cull_back_facing_triangles == 0x10 && intel_ray_flags_cull_opaque == 0x40 &&
                   intel_ray_flags_cull_front_facing_triangles == 0x20 && intel_ray_flags_cull_non_opaque == 0x80 &&
                   intel_candidate_type_procedural == 1, "");
    intel_ray_desc_t ray = {{0.25f, 0.5f, -1}, {0, 0, 2}, 0.5f, 9, 0x1f3, intel_ray_flags_skip_procedural_primitives};
    intel_ray_query_t q = intel_ray_query_init(ray, scene);
    step_on(q);
    enum intel_hit_type_t type = POTENTIAL;
    SAY(intel_get_hit_bvh_level(q, type));
    SAY(intel_get_hit_instance_id(q, type));
    SAY(intel_get_hit_instance_user_id(q, type));
    SAY(intel_get_hit_triangle_primitive_id(q, type) + intel_get_hit_procedural_primitive_id(q, type));
    SAY3(intel_get_hit_world_to_object(q, type).p);
    SAY3(intel_get_ray_origin(q, 1));
    SAY(intel_get_ray_origin(q, 0).z);
    SAY(intel_get_ray_direction(q, 1).z);
    SAY(intel_get_ray_tmin(q, 1));
    SAY(intel_get_ray_flags(q, 1));
    SAY(intel_get_ray_mask(q, 0));
    intel_float3 vertices[3];
    intel_get_hit_triangle_vertices_mblur(q, vertices, type, 0.5f);
    SAY3(vertices[1]);
    SAY(intel_get_raytracing_ext_flag());
    intel_ray_query_commit_potential_hit(q);
    SAY(finish(q));
    SAY(intel_get_ray_origin(q, 1).z);)",
            version),
        ElementsAre(1, 1, 77, 0, 0, 0, -1, 0.25, 0.5, -2, -1, 2, 0.5, 0x200, 0xf3, 1, 0, 6, 3, 3, -2));
}

TEST_P(Steps, BranchesKeepTheirOwnTraversals) {
  EXPECT_THAT(say(R"(
    intel_ray_query_t a = intel_ray_query_init(from(0, 0), first), b = intel_ray_query_init(from(1, 0), first);
    if (out[0] == 0) {
      intel_ray_query_start_traversal(a);
      intel_ray_query_sync(a);
    } else {
      intel_ray_query_start_traversal(b);
      intel_ray_query_sync(b);
    }
    SAY(intel_get_hit_distance(a, POTENTIAL));
    SAY(finish(b));)"),
              ElementsAre(4, 3));
}

TEST_P(Steps, QueriesOverlap) {
  EXPECT_THAT(say(R"(
    intel_ray_query_t a = intel_ray_query_init(from(0, 0), first), b = intel_ray_query_init(from(1, 0), scene);
    step_on(a);
    intel_ray_query_t c = intel_ray_query_init(from(2, 0), first);
    SAY(finish(out[0] == 0 ? c : b));
    intel_ray_query_commit_potential_hit(a);
    SAY(finish(out[0] == 0 ? c : b) + 10);
    SAY(finish(a));)"),
              ElementsAre(2, 14, 4));
}

TEST_P(Steps, ALoopMayKeepItsQueries) {
  EXPECT_THAT(say(R"(
    for (int round = 0; round < 4; ++round) {
      intel_ray_query_t all[3];
      for (int i = 0; i < 3; ++i) all[i] = intel_ray_query_init(from(i - round, 0), first);
      for (int i = 0; i < 3; ++i) {
        float t = finish(all[i]);
        if (round == 3) SAY(t);
        intel_ray_query_abandon(all[i]);
      }
    }
    intel_ray_query_t older = 0;
    for (int i = 0; i < 3; ++i) {
      intel_ray_query_t newer = intel_ray_query_init(from(i, 0), first);
      if (older) SAY(finish(older)), intel_ray_query_abandon(older);
      older = newer;
    })"),
              ElementsAre(7, 6, 5, 4, 3));
}

TEST_P(Steps, ALoopCannotKeepNine) {
  expectFailure(R"(
    intel_ray_query_t all[9];
    for (int i = 0; i < 9; ++i) all[i] = intel_ray_query_init(from(0, 0), first);
    SAY(finish(all[(int)out[0]]));)",
                "more than 8 queries");
}

// Goes through the box again and again, and at last to the wall.
std::string forwardTo(int level) {
  return "const uint last = " + std::to_string(level) + R"(;
    intel_ray_query_t q = intel_ray_query_init(from(0, 0), second);
    while (step_on(q)) {
      uint next = intel_get_hit_bvh_level(q, POTENTIAL) + 1;
      if (next <= last) {
        intel_ray_query_forward_ray(q, from(-(float)next, 0), next == last ? first : second);
        continue;
      }
      for (uint level = 0; level <= last; ++level) SAY(intel_get_ray_origin(q, level).z);
      intel_ray_query_commit_potential_hit(q);
    }
    SAY(intel_get_hit_bvh_level(q, COMMITTED));
    SAY(intel_get_hit_distance(q, COMMITTED));)";
}

TEST_P(Steps, ForwardsToEightLevels) {
  EXPECT_THAT(say(forwardTo(7)), ElementsAre(0, -1, -2, -3, -4, -5, -6, -7, 7, 11));
}

TEST_P(Steps, RefusesANinthLevel) { expectFailure(forwardTo(8), "limit of 8 levels"); }

TEST_P(Steps, RefusesToForwardFromNowhere) {
  expectFailure("intel_ray_query_forward_ray(intel_ray_query_init(from(0, 0), scene), from(0, 0), first);",
                "no potential hit");
}

TEST_P(Steps, TimeIsClamped) {
  EXPECT_THAT(say(R"(
    for (float time = -0.5f; time < 2; time += 0.5f) {
      intel_ray_mblur_desc_t ray = {{0.25f, 0.5f, 0}, {0, 0, 1}, 0, 100, 0xff, 0, time};
      SAY(finish(intel_ray_query_init_mblur(ray, first)));
    })"),
              ElementsAre(4, 4, 6, 8, 8));
}

TEST_P(Steps, VerticesNeedLinks) {
  opencl::Program program = buildProgram(R"(
    #include "steps.cl"
    KERNEL {
      intel_ray_query_t q = intel_ray_query_init(from(0, 0), scene);
      intel_float3 vertices[3];
      if (step_on(q)) intel_get_hit_triangle_vertices(q, vertices, POTENTIAL);
    })");
  uint64_t unlinked = rig.build(Scene{{{wallAt(4)}}}).address;
  EXPECT_THAT([&] { run<float>(program, {unlinked, 0, 0}, 1, 1); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not built to serve kernels")));
}

INSTANTIATE_TEST_SUITE_P(, Steps, testing::ValuesIn(runnableTargets()), testing::PrintToStringParamName());

TEST(RayProgram, OnlyTheKernelThatForwardsPaysForIt) {
  opencl::Program program = buildProgram(R"(
    #include "steps.cl"
    kernel void plain(Structure scene, global float* out) {
      out[0] = finish(intel_ray_query_init(from(0, 0), scene));
      out[1] = finish(intel_ray_query_init(from(1, 0), scene));
    }
    kernel void forwards(Structure scene, global float* out) {
      intel_ray_query_t q = intel_ray_query_init(from(0, 0), scene);
      if (step_on(q)) intel_ray_query_forward_ray(q, from(1, 0), scene);
      out[0] = finish(q);
    })");
  Rig rig(Target::Scalar);
  auto frameOf = [&](const opencl::Kernel& kernel) {
    return valueOf(compileShader(rig.device(), rootSignatureOf(kernel), valueOf(sourceOf(program, kernel))))
        ->frameSize();
  };
  EXPECT_LE(frameOf(program.kernels[0]), abi::kSlotSize + 32);
  EXPECT_FALSE(program.kernels[0].mayFail);
  EXPECT_GT(frameOf(program.kernels[1]), 8 * abi::kSlotSize);
}

TEST(RayProgram, RefusesAWrongDeclaration) {
  EXPECT_THAT(
      [] {
        buildProgram(
            "int intel_get_ray_time(int); kernel void k(global int* p) { *p = intel_get_ray_time(1); }");
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("intel_get_ray_time is declared with the wrong type")));
}

}  // namespace
}  // namespace rl::test
