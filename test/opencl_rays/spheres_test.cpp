// Runs kernels/ray_query.cl, which finds cut-out triangles and spheres.
#include "opencl_rays/fixture.h"
#include "support/brute_force.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using Float4 = std::array<float, 4>;

struct Found {
  float t, u, v;
  uint32_t instance, geometry, primitive, frontFace, candidates;
};

bool isNearWhole(double value) { return std::abs(value - std::round(value)) < 1e-2; }

// Turns the hit of a box into that of its sphere.
bool hitsSphere(const brute_force::ObjectRay& ray, const Float4& sphere, ReferenceHit& hit) {
  auto dot = [](const auto& a, const auto& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; };
  brute_force::Vector toCentre = brute_force::minus(brute_force::widen(sphere.data()), ray.origin);
  double speed = dot(ray.direction, ray.direction), nearest = dot(toCentre, ray.direction) / speed;
  double depth = sphere[3] * sphere[3] - (dot(toCentre, toCentre) - nearest * nearest * speed);
  double half = std::sqrt(std::max(depth, 0.0) / speed);
  hit.t = nearest - half >= ray.tMin ? nearest - half : nearest + half;
  hit.certain = std::abs(depth) > 1e-3 && std::abs(std::abs(nearest - ray.tMin) - half) > 1e-3 &&
                std::abs(hit.t - ray.tMax) > 1e-3;
  return !hit.certain || (depth > 0 && hit.t >= ray.tMin && hit.t < ray.tMax);
}

// What the kernel would accept, or may; from near to far.
std::vector<ReferenceHit> acceptedHits(const Scene& scene, std::span<const Float4> spheres,
                                       const abi::Ray& ray) {
  std::vector<ReferenceHit> accepted;
  for (ReferenceHit hit : allHits(scene, ray)) {
    if (hit.procedural) {
      if (!hitsSphere({ray, scene.instances[hit.instance].transform}, spheres[hit.primitive], hit)) continue;
    } else if (!hit.opaque) {
      hit.certain &= !isNearWhole(4 * hit.u) && !isNearWhole(4 * hit.v);
      if (hit.certain && (int(4 * hit.u) + int(4 * hit.v)) % 2 != 0) continue;
    }
    accepted.push_back(hit);
  }
  std::ranges::sort(accepted, {}, &ReferenceHit::t);
  return accepted;
}

using Spheres = RayKernel;

TEST_P(Spheres, MatchBruteForce) {
  SceneGenerator random(1);
  std::vector<Float4> spheres(30);
  Part boxes, cutOut = random.looseTriangles(60);
  cutOut.flags = 0;
  for (Float4& sphere : spheres) {
    auto [x, y, z] = random.near({}, 1);
    float r = random.between(0.1f, 0.3f);
    sphere = {x, y, z, r};
    boxes.boxes.push_back({Point{x - r, y - r, z - r}, Point{x + r, y + r, z + r}});
  }
  Scene scene{{{random.looseTriangles(30), cutOut}, {boxes}}, {}};
  for (uint32_t i = 0; i < 6; ++i) scene.instances.push_back({i % 2, random.transform()});

  std::vector<abi::Ray> rays(2000);
  std::vector<Float4> origins, directions;
  for (abi::Ray& ray : rays) {
    ray = random.ray();
    origins.push_back({ray.origin[0], ray.origin[1], ray.origin[2], ray.tMin});
    directions.push_back({ray.direction[0], ray.direction[1], ray.direction[2], ray.tMax});
  }
  opencl::Program program = buildProgram("#include \"ray_query.cl\"");
  std::vector<Found> found =
      run<Found>(program, {build(scene).top, upload(origins), upload(directions), upload(spheres)},
                 rays.size(), rays.size());

  uint32_t triangles = 0, procedurals = 0;
  for (size_t i = 0; i < rays.size() && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    std::vector<ReferenceHit> hits = acceptedHits(scene, spheres, rays[i]);
    if (hits.empty()) EXPECT_EQ(found[i].t, INFINITY);
    if (hits.empty() || !hits[0].certain || (hits.size() > 1 && hits[1].t - hits[0].t < 1e-3)) continue;
    const ReferenceHit& hit = hits[0];
    EXPECT_NEAR(found[i].t, hit.t, 1e-3);
    EXPECT_NEAR(found[i].u, hit.u, 1e-3);
    EXPECT_NEAR(found[i].v, hit.v, 1e-3);
    EXPECT_THAT(
        std::tie(found[i].instance, found[i].geometry, found[i].primitive, found[i].frontFace),
        testing::FieldsAre(hit.instance, hit.geometry, hit.primitive, !hit.procedural && !hit.backFace));
    ++(hit.procedural ? procedurals : triangles);
  }
  EXPECT_GT(std::min(triangles, procedurals), 200);
}

INSTANTIATE_TEST_SUITE_P(, Spheres, testing::ValuesIn(runnableTargets()), testing::PrintToStringParamName());

}  // namespace
}  // namespace rl::test
