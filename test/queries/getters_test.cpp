// Every getter under every ray flag, on random scenes, against brute force.
#include <gmock/gmock.h>

#include "support/brute_force.h"
#include "support/rig.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

constexpr uint32_t kRays = 192;
constexpr uint32_t kMaxCandidates = 48;
constexpr double kTolerance = 2e-3;

constexpr const char* kShader = R"(
layout(local_size_x = 32) in;
struct Request { vec3 origin; float tMin; vec3 direction; float tMax; uint flags, mask; };
struct View {
  uint type, instance, customIndex, tableOffset, geometry, primitive, frontFace, opaque;
  float t;
  vec2 barycentrics;
  vec3 origin, direction;
  mat4x3 toWorld, toObject;
};
struct Report { Request echo; uint count; View last, candidates[48], committed[48]; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1, scalar) buffer Requests { Request requests[]; };
layout(binding = 2, scalar) buffer Reports { Report reports[]; };

#define VIEW(which) View(rayQueryGetIntersectionTypeEXT(q, which), rayQueryGetIntersectionInstanceIdEXT(q, which), \
    rayQueryGetIntersectionInstanceCustomIndexEXT(q, which), \
    rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(q, which), \
    rayQueryGetIntersectionGeometryIndexEXT(q, which), rayQueryGetIntersectionPrimitiveIndexEXT(q, which), \
    uint(rayQueryGetIntersectionFrontFaceEXT(q, which)), uint(rayQueryGetIntersectionCandidateAABBOpaqueEXT(q)), \
    rayQueryGetIntersectionTEXT(q, which), rayQueryGetIntersectionBarycentricsEXT(q, which), \
    rayQueryGetIntersectionObjectRayOriginEXT(q, which), rayQueryGetIntersectionObjectRayDirectionEXT(q, which), \
    rayQueryGetIntersectionObjectToWorldEXT(q, which), rayQueryGetIntersectionWorldToObjectEXT(q, which))

void main() {
  uint id = gl_GlobalInvocationID.x, count = 0u;
  Request r = requests[id];
  rayQueryEXT q;
  rayQueryInitializeEXT(q, scene, r.flags, r.mask, r.origin, r.tMin, r.direction, r.tMax);
  for (; count < 48u && rayQueryProceedEXT(q); ++count) {
    View candidate = VIEW(false);
    reports[id].candidates[count] = candidate;
    reports[id].committed[count] = VIEW(true);
    if (candidate.type == gl_RayQueryCandidateIntersectionTriangleEXT && candidate.primitive % 2u == 0u)
      rayQueryConfirmIntersectionEXT(q);
  }
  reports[id].count = count;
  reports[id].last = VIEW(true);
  reports[id].echo = Request(rayQueryGetWorldRayOriginEXT(q), rayQueryGetRayTMinEXT(q),
                             rayQueryGetWorldRayDirectionEXT(q), r.tMax, rayQueryGetRayFlagsEXT(q), r.mask);
}
)";

struct Request {
  abi::Ray ray;
  uint32_t flags, mask;
};

using Columns = std::array<Point, 4>;

struct View {
  uint32_t type, instance, customIndex, tableOffset, geometry, primitive, frontFace, opaque;
  float t, u, v;
  Point origin, direction;
  Columns toWorld, toObject;

  bool shows(const ReferenceHit& hit) const {
    return instance == hit.instance && geometry == hit.geometry && primitive == hit.primitive;
  }
};

struct Report {
  Request echo;
  uint32_t count;
  View last;
  std::array<View, kMaxCandidates> candidates, committed;
};

bool isAccepted(const ReferenceHit& hit) { return !hit.procedural && (hit.opaque || hit.primitive % 2 == 0); }

class Checker {
 public:
  Checker(const Scene& scene, const Request& request)
      : scene_(scene), request_(request), hits_(allHits(scene, request.ray, request.flags, request.mask)) {}

  void check(const Report& report) const {
    EXPECT_THAT(wordsOf(report.echo), wordsOf(request_));
    ASSERT_LT(report.count, kMaxCandidates);
    for (uint32_t i = 0; i < report.count; ++i) {
      checkCandidate(report.candidates[i]);
      checkCommitted(report.committed[i]);
    }
    checkCommitted(report.last);
    if (report.last.type != abi::kCommittedNothing && request_.flags & abi::kRayFirstHit) return;
    for (const ReferenceHit& hit : hits_) {
      if (!hit.certain || hit.t > report.last.t - kTolerance) continue;
      EXPECT_FALSE(isAccepted(hit)) << "a nearer hit was lost";
      EXPECT_TRUE(std::any_of(report.candidates.begin(), report.candidates.begin() + report.count,
                              [&](const View& view) { return view.shows(hit); }))
          << "a candidate was not offered";
    }
  }

 private:
  static std::array<uint32_t, 10> wordsOf(const Request& request) {
    return std::bit_cast<std::array<uint32_t, 10>>(request);
  }

  const ReferenceHit* find(const View& view) const {
    auto found = std::ranges::find_if(hits_, [&](const ReferenceHit& hit) { return view.shows(hit); });
    return found == hits_.end() ? nullptr : &*found;
  }

  void checkCandidate(const View& view) const {
    checkInstance(view);
    const ReferenceHit* hit = find(view);
    if (view.type == 0) {
      ASSERT_TRUE(hit && !hit->procedural && !hit->opaque);
      checkTriangle(view, *hit);
    } else if (hit) {  // a box may be offered to a ray that only comes near it
      EXPECT_TRUE(hit->procedural);
      EXPECT_EQ(view.opaque, hit->opaque);
    }
  }

  void checkCommitted(const View& view) const {
    if (view.type == abi::kCommittedNothing) {
      EXPECT_EQ(view.t, request_.ray.tMax);
      return;
    }
    const ReferenceHit* hit = find(view);
    ASSERT_TRUE(view.type == abi::kCommittedTriangle && hit && isAccepted(*hit));
    checkInstance(view);
    checkTriangle(view, *hit);
  }

  static void checkTriangle(const View& view, const ReferenceHit& hit) {
    if (!hit.certain) return;
    EXPECT_NEAR(view.t, hit.t, kTolerance);
    EXPECT_NEAR(view.u, hit.u, kTolerance);
    EXPECT_NEAR(view.v, hit.v, kTolerance);
    EXPECT_EQ(view.frontFace, !hit.backFace);
  }

  void checkInstance(const View& view) const {
    const Placement& instance = scene_.instances.at(view.instance);
    EXPECT_EQ(view.customIndex, instance.customIndex);
    EXPECT_EQ(view.tableOffset, instance.tableOffset);
    brute_force::ObjectRay ray(request_.ray, instance.transform);
    for (size_t row = 0; row < 3; ++row) {
      EXPECT_NEAR(view.origin[row], ray.origin[row], kTolerance);
      EXPECT_NEAR(view.direction[row], ray.direction[row], kTolerance);
      for (size_t column = 0; column < 4; ++column) {
        EXPECT_EQ(view.toWorld[column][row], instance.transform[4 * row + column]);
        double product = column == 3 ? view.toObject[3][row] : 0;
        for (size_t k = 0; k < 3; ++k) product += view.toObject[k][row] * view.toWorld[column][k];
        EXPECT_NEAR(product, row == column, kTolerance);
      }
    }
  }

  const Scene& scene_;
  const Request& request_;
  std::vector<ReferenceHit> hits_;
};

// The cases that the random scenes must reach for the test to mean anything.
struct Coverage {
  unsigned boxes = 0, hitsBehindOtherInstances = 0, confirmedHits = 0;
  uint32_t flags = 0;

  void add(const Report& report) {
    flags |= report.echo.flags;
    for (uint32_t i = 0; i < report.count; ++i) {
      const View &candidate = report.candidates[i], &committed = report.committed[i], &last = report.last;
      boxes += candidate.type;
      hitsBehindOtherInstances += committed.type != 0 && committed.instance != candidate.instance;
      if (last.type == 0 || last.instance != candidate.instance) continue;
      ++confirmedHits;
      // One is the traverser's, and the other is computed again by the shader.
      EXPECT_EQ(last.origin, candidate.origin);
      EXPECT_EQ(last.direction, candidate.direction);
    }
  }
};

using QueryGetters = testing::TestWithParam<Target>;

TEST_P(QueryGetters, AgreeWithBruteForce) {
  Rig rig(GetParam());
  rig.bind(0, abi::StructureDescriptor{});
  std::span requests = rig.bindOutput<Request>(1, kRays);
  std::span reports = rig.bindOutput<Report>(2, kRays);
  std::unique_ptr<Pipeline> pipeline = rig.compile(compileGlsl(kShader));
  Coverage coverage;
  for (uint32_t seed = 0; seed < 12; ++seed) {
    SceneGenerator random(seed);
    Scene scene = random.scene();
    rig.bind(0, rig.build(scene));
    for (Request& request : requests)
      request = {random.ray(), random.rayFlags() | random.below(2) * abi::kRaySkipClosestHit,
                 random.below(2) ? 0xff : random.below(1 << 12)};
    rig.dispatch(*pipeline, {kRays / 32, 1, 1});
    for (uint32_t ray = 0; ray < kRays; ++ray) {
      Checker(scene, requests[ray]).check(reports[ray]);
      coverage.add(reports[ray]);
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", ray " << ray;
    }
  }
  EXPECT_EQ(coverage.flags, 0x3ff);
  EXPECT_THAT((std::array{coverage.boxes, coverage.hitsBehindOtherInstances, coverage.confirmedHits}),
              testing::Each(testing::Gt(10)));
}

RL_ON_EACH_TARGET(QueryGetters);

}  // namespace
}  // namespace rl::test
