// rtcheck-embree: the primary, ao and path workloads as a native renderer on Embree 4.
// It draws the same random numbers in the same order as the shaders, and so gives the same images.
#include <embree4/rtcore.h>
#include <sched.h>

#include <atomic>
#include <barrier>
#include <thread>
#if defined(__SSE__)
#include <xmmintrin.h>
#endif

#include "harness.h"

namespace {

constexpr float kFar = 1e30f;
constexpr int kAoRays = 4;
constexpr uint32_t kTile = 16;

uint32_t permute(uint32_t x) {
  x = ((x >> ((x >> 28) + 4)) ^ x) * 277803737u;
  return (x >> 22) ^ x;
}
uint32_t advance(uint32_t x) { return x * 747796405u + 2891336453u; }
uint32_t hash(uint32_t x) { return permute(advance(x)); }

struct Rng {
  uint32_t state;
  float next() { return float(permute(state = advance(state)) >> 8) * 0x1p-24f; }
  Vec3 direction() {
    float z = 1 - 2 * next(), angle = 2 * kPi * next(), r = std::sqrt(std::max(0.f, 1 - z * z));
    return {r * std::cos(angle), r * std::sin(angle), z};
  }
  Vec3 cosineAround(Vec3 normal) { return normalize(normal + direction() * 0.999f); }
};

Vec3 reflect(Vec3 direction, Vec3 normal) { return direction - normal * (2 * dot(direction, normal)); }

// The four texels and weights of a bilinear, repeating lookup.
class Bilinear {
 public:
  Bilinear(const uint8_t* texels, float u, float v) {
    float x = u * kTextureSize - 0.5f, y = v * kTextureSize - 0.5f, left = std::floor(x), top = std::floor(y);
    constexpr int wrap = kTextureSize - 1;
    for (int i = 0; i < 4; ++i) {
      texel_[i] = texels + 4 * (((int(top) + i / 2) & wrap) * kTextureSize + ((int(left) + i % 2) & wrap));
      weight_[i] = (i % 2 ? x - left : 1 - (x - left)) * (i / 2 ? y - top : 1 - (y - top)) * (1 / 255.f);
    }
  }
  float channel(int c) const {
    return texel_[0][c] * weight_[0] + texel_[1][c] * weight_[1] + texel_[2][c] * weight_[2] +
           texel_[3][c] * weight_[3];
  }

 private:
  const uint8_t* texel_[4];
  float weight_[4];
};

// A geometry as the callbacks and the shading code see it.
struct Part {
  const Vertex* vertices;
  const uint32_t* indices;
  const Sphere* spheres;
  const Material* material;
  const uint8_t* texture;

  Vertex interpolate(uint32_t primitive, float u, float v) const {
    const uint32_t* corner = indices + 3 * primitive;
    const Vertex &a = vertices[corner[0]], &b = vertices[corner[1]], &c = vertices[corner[2]];
    float w = 1 - u - v;
    return {{},
            a.u * w + b.u * u + c.u * v,
            a.normal * w + b.normal * u + c.normal * v,
            a.v * w + b.v * u + c.v * v};
  }
};

// Only single rays are traced, so every callback has N == 1.
void alphaFilter(const RTCFilterFunctionNArguments* args) {
  const Part& part = *static_cast<const Part*>(args->geometryUserPtr);
  const RTCHit& hit = *reinterpret_cast<const RTCHit*>(args->hit);
  Vertex at = part.interpolate(hit.primID, hit.u, hit.v);
  if (Bilinear(part.texture, at.u, at.v).channel(3) < 0.5f) args->valid[0] = 0;
}

void sphereBounds(const RTCBoundsFunctionArguments* args) {
  auto [c, r] = static_cast<const Part*>(args->geometryUserPtr)->spheres[args->primID];
  *args->bounds_o = {c.x - r, c.y - r, c.z - r, 0, c.x + r, c.y + r, c.z + r, 0};
}

// The distance to the sphere; not positive where the ray misses it.
float sphereDistance(const Sphere& sphere, const RTCRay& ray) {
  Vec3 offset = Vec3{ray.org_x, ray.org_y, ray.org_z} - sphere.center,
       direction{ray.dir_x, ray.dir_y, ray.dir_z};
  float scale = 1 / dot(direction, direction), middle = -dot(offset, direction) * scale;
  Vec3 nearest = offset + direction * middle;
  float gap = sphere.radius * sphere.radius - dot(nearest, nearest);
  if (gap < 0) return -1;
  float halfChord = std::sqrt(gap * scale);
  return middle > halfChord ? middle - halfChord : middle + halfChord;
}

void sphereIntersect(const RTCIntersectFunctionNArguments* args) {
  auto& [ray, hit] = *reinterpret_cast<RTCRayHit*>(args->rayhit);
  float t = sphereDistance(static_cast<const Part*>(args->geometryUserPtr)->spheres[args->primID], ray);
  if (t <= 0 || t >= ray.tfar) return;
  ray.tfar = t;
  hit.primID = args->primID;
  hit.geomID = args->geomID;
  hit.instID[0] = args->context->instID[0];
}

void sphereOccluded(const RTCOccludedFunctionNArguments* args) {
  RTCRay& ray = *reinterpret_cast<RTCRay*>(args->ray);
  float t = sphereDistance(static_cast<const Part*>(args->geometryUserPtr)->spheres[args->primID], ray);
  if (t > 0 && t < ray.tfar) ray.tfar = -INFINITY;
}

struct Surface {
  Vec3 position, normal, faceNormal;  // both normals face the ray
  float u, v;
  bool front;
  const Material* material;
};

class World {
 public:
  // Meshes that appear once and untransformed go straight into the top scene; the rest are instanced.
  World(RTCDevice device, const Scene& scene) : device_(device), top_(rtcNewScene(device)) {
    std::vector<int> uses(scene.meshes.size());
    for (const Instance& instance : scene.instances) ++uses[instance.mesh];
    for (const Mesh& mesh : scene.meshes) {
      std::vector<Part>& parts = parts_.emplace_back();
      for (const Geometry& g : mesh)
        parts.push_back({g.vertices.data(), g.indices.data(), g.spheres.empty() ? nullptr : g.spheres.data(),
                         &scene.materials[g.material], scene.texture.data()});
    }
    std::vector<RTCScene> prototypes(scene.meshes.size());
    for (const auto& [mesh, transform] : scene.instances) {
      auto [x, y, z, origin] = transform;
      Transform identity;
      bool moved =
          length(x - identity.x) + length(y - identity.y) + length(z - identity.z) + length(origin) > 0;
      if (uses[mesh] == 1 && !moved) {
        attach(top_, scene.meshes[mesh], parts_[mesh]);
        for (const Part& part : parts_[mesh]) entries_.push_back({&part});
        continue;
      }
      if (!prototypes[mesh]) {
        prototypes[mesh] = rtcNewScene(device);
        attach(prototypes[mesh], scene.meshes[mesh], parts_[mesh]);
        rtcCommitScene(prototypes[mesh]);
      }
      RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
      rtcSetGeometryInstancedScene(instance, prototypes[mesh]);
      rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &transform);
      commit(top_, instance);
      entries_.push_back({parts_[mesh].data(), {cross(y, z), cross(z, x), cross(x, y)}});
    }
    rtcCommitScene(top_);
    for (RTCScene prototype : prototypes)
      if (prototype) rtcReleaseScene(prototype);
  }
  World(const World&) = delete;
  ~World() { rtcReleaseScene(top_); }

  bool intersect(Vec3 origin, Vec3 direction, Surface& surface) const {
    RTCRayHit query{makeRay(origin, direction, kFar)};
    RTCHit& hit = query.hit;
    hit.geomID = hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(top_, &query);
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return false;

    bool instanced = hit.instID[0] != RTC_INVALID_GEOMETRY_ID;
    const Entry& entry = entries_[instanced ? hit.instID[0] : hit.geomID];
    const Part& part = entry.parts[instanced ? hit.geomID : 0];
    Vec3 position = origin + direction * query.ray.tfar, normal, face;
    if (part.spheres) {  // never instanced
      normal = face = normalize(position - part.spheres[hit.primID].center);
      surface.u = normal.x, surface.v = normal.y;
    } else {
      Vertex at = part.interpolate(hit.primID, hit.u, hit.v);
      auto toWorld = [&](Vec3 n) {
        const Transform& m = entry.normalMatrix;
        return normalize(instanced ? m.x * n.x + m.y * n.y + m.z * n.z : n);
      };
      normal = toWorld(at.normal);
      face = toWorld({hit.Ng_x, hit.Ng_y, hit.Ng_z});
      surface.u = at.u, surface.v = at.v;
    }
    surface.position = position;
    surface.faceNormal = dot(face, direction) < 0 ? face : -face;
    surface.front = dot(normal, surface.faceNormal) > 0;
    surface.normal = surface.front ? normal : -normal;
    surface.material = part.material;
    return true;
  }

  bool occluded(Vec3 origin, Vec3 direction, float distance) const {
    RTCRay ray = makeRay(origin, direction, distance);
    rtcOccluded1(top_, &ray);
    return ray.tfar < 0;
  }

 private:
  struct Entry {  // one per geometry ID of the top scene
    const Part* parts;
    Transform normalMatrix;
  };

  static RTCRay makeRay(Vec3 o, Vec3 d, float distance) {
    return {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, distance, ~0u};
  }

  static void commit(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
  }

  void attach(RTCScene scene, const Mesh& mesh, std::vector<Part>& parts) {
    for (size_t i = 0; i < mesh.size(); ++i) {
      const Geometry& g = mesh[i];
      RTCGeometry geometry =
          rtcNewGeometry(device_, parts[i].spheres ? RTC_GEOMETRY_TYPE_USER : RTC_GEOMETRY_TYPE_TRIANGLE);
      rtcSetGeometryUserData(geometry, &parts[i]);
      if (parts[i].spheres) {
        rtcSetGeometryUserPrimitiveCount(geometry, g.spheres.size());
        rtcSetGeometryBoundsFunction(geometry, sphereBounds, nullptr);
        rtcSetGeometryIntersectFunction(geometry, sphereIntersect);
        rtcSetGeometryOccludedFunction(geometry, sphereOccluded);
      } else {
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, g.vertices.data(),
                                   0, sizeof(Vertex), g.vertices.size());
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, g.indices.data(), 0,
                                   3 * sizeof(uint32_t), g.indices.size() / 3);
      }
      if (g.alphaTested) {
        rtcSetGeometryIntersectFilterFunction(geometry, alphaFilter);
        rtcSetGeometryOccludedFilterFunction(geometry, alphaFilter);
      }
      commit(scene, geometry);
    }
  }

  RTCDevice device_;
  RTCScene top_;
  std::vector<std::vector<Part>> parts_;
  std::vector<Entry> entries_;
};

// One camera sample; counts the rays it traces.
struct Sample {
  const World& world;
  const View& view;
  const uint8_t* texture;
  Rng rng;
  uint32_t rays = 0;

  bool intersect(Vec3 origin, Vec3 direction, Surface& surface) {
    return ++rays, world.intersect(origin, direction, surface);
  }
  bool occluded(Vec3 origin, Vec3 direction, float distance) {
    return ++rays, world.occluded(origin, direction, distance);
  }
  Vec3 sky(Vec3 direction) const { return mix(view.horizon, view.zenith, std::max(direction.y, 0.f)); }
  Vec3 above(const Surface& s) const { return s.position + s.faceNormal * view.epsilon; }

  Vec3 albedo(const Surface& s) const {
    Bilinear texel(texture, s.u, s.v);
    return s.material->color *
           mix(splat(1), {texel.channel(0), texel.channel(1), texel.channel(2)}, s.material->textured);
  }

  Vec3 primary(Vec3 direction) {
    Surface s;
    return intersect(view.eye, direction, s) ? s.normal * 0.5f + splat(0.5f) : sky(direction);
  }

  Vec3 ao(Vec3 direction) {
    Surface s;
    if (!intersect(view.eye, direction, s)) return sky(direction);
    int open = 0;
    for (int i = 0; i < kAoRays; ++i) open += !occluded(above(s), rng.cosineAround(s.normal), view.aoRadius);
    return splat(float(open) / kAoRays);
  }

  // The light that reaches a white diffuse surface from one random point of the lamp.
  Vec3 directLight(Vec3 origin, Vec3 normal) {
    float a = rng.next(), b = rng.next();
    Vec3 toLight = view.lightCorner + view.lightU * a + view.lightV * b - origin;
    float distance = length(toLight);
    toLight = toLight * (1 / distance);
    float here = dot(normal, toLight), there = -dot(cross(view.lightU, view.lightV), toLight);
    if (here <= 0 || there <= 0 || occluded(origin, toLight, distance)) return {};
    return view.lightRadiance * (here * there / (kPi * distance * distance));
  }

  Vec3 path(Vec3 direction) {
    Vec3 origin = view.eye, radiance, throughput = splat(1);
    bool seesLamp = true;
    for (uint32_t segment = 0; segment < kMaxSegments; ++segment) {
      Surface s;
      if (!intersect(origin, direction, s)) return radiance + throughput * sky(direction);
      const Material& material = *s.material;
      origin = above(s);
      switch (material.kind) {
        case kEmissive:
          return seesLamp ? radiance + throughput * material.color : radiance;
        case kDiffuse:
          throughput = throughput * albedo(s);
          radiance += throughput * directLight(origin, s.normal);
          direction = rng.cosineAround(s.normal);
          break;
        case kMetal:
          throughput = throughput * material.color;
          direction = normalize(reflect(direction, s.normal) + rng.direction() * material.roughness);
          if (dot(direction, s.faceNormal) <= 0) return radiance;
          break;
        case kGlass: {
          throughput = throughput * material.color;
          float eta = s.front ? 1 / material.ior : material.ior,
                cosine = std::clamp(-dot(direction, s.normal), 0.f, 1.f);
          float k = 1 - eta * eta * (1 - cosine * cosine), m = 1 - cosine;
          if (rng.next() < (k < 0 ? 1 : 0.04f + 0.96f * m * m * m * m * m)) {
            direction = reflect(direction, s.normal);
          } else {
            direction = normalize(direction * eta + s.normal * (eta * cosine - std::sqrt(k)));
            origin = s.position - s.faceNormal * view.epsilon;
          }
        }
      }
      seesLamp = material.kind != kDiffuse;
      if (segment >= 2) {
        float survival = std::clamp(std::max({throughput.x, throughput.y, throughput.z}), 0.25f, 1.f);
        if (rng.next() >= survival) break;
        throughput = throughput * (1 / survival);
      }
    }
    return radiance;
  }
};

template <Vec3 (Sample::*shade)(Vec3)>
void renderTile(const Options& options, const Scene& scene, const World& world, uint32_t stream,
                uint32_t left, uint32_t top, Pixel* image) {
  const View& view = scene.view;
  const uint32_t frameKey = hash(stream + hash(options.seed));
  const float scaleX = 2.f / options.width, scaleY = 2.f / options.height;
  for (uint32_t y = top; y < std::min(top + kTile, options.height); ++y) {
    for (uint32_t x = left; x < std::min(left + kTile, options.width); ++x) {
      Sample sample{world, view, scene.texture.data()};
      uint32_t pixelKey = hash((y << 16 | x) + frameKey);
      Vec3 sum;
      for (uint32_t i = 0; i < options.spp; ++i) {
        sample.rng = {hash(pixelKey + i)};
        float u = (x + sample.rng.next()) * scaleX - 1, v = (y + sample.rng.next()) * scaleY - 1;
        sum += (sample.*shade)(normalize(view.forward + view.right * u - view.up * v));
      }
      image[y * options.width + x] = {sum * (1.f / options.spp), float(sample.rays)};
    }
  }
}

// One thread per usable core, kept between frames. The caller is one of them.
class Team {
 public:
  Team() : gate_(cores()) {
    for (int i = 1; i < cores(); ++i)
      threads_.emplace_back([this] {
        while (gate_.arrive_and_wait(), job_) work();
      });
  }
  ~Team() {
    job_ = nullptr;
    gate_.arrive_and_wait();
  }
  void run(std::function<void()> job) {
    job_ = std::move(job);
    gate_.arrive_and_wait();
    work();
  }

 private:
  static int cores() {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
  }
  void work() {
#if defined(__SSE__)
    _mm_setcsr(_mm_getcsr() | 0x8040);  // flush denormals, as the Embree manual advises
#endif
    job_();
    gate_.arrive_and_wait();
  }

  std::barrier<> gate_;
  std::function<void()> job_;
  std::vector<std::jthread> threads_;
};

Result render(const Options& options, Scene& scene) {
  std::string name = options.workload;
  if (name.starts_with("rq-") || name.starts_with("rt-")) name.erase(0, 3);
  auto tile = name == "primary" ? renderTile<&Sample::primary>
              : name == "ao"    ? renderTile<&Sample::ao>
              : name == "path"  ? renderTile<&Sample::path>
                                : nullptr;
  if (!tile) throw Unsupported("no native form of " + options.workload);

  Result result{.device = "Embree " RTC_VERSION_STRING};
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device(nullptr, rtcReleaseDevice);
  result.setup = measure([&] { device.reset(rtcNewDevice(nullptr)); });
  if (!device) throw std::runtime_error("cannot create an Embree device");
  std::unique_ptr<World> world;
  for (Duration* duration : {&result.firstBuild, &result.build}) {
    world.reset();
    *duration = measure([&] { world = std::make_unique<World>(device.get(), scene); });
  }
  if (RTCError error = rtcGetDeviceError(device.get()))
    throw std::runtime_error("Embree error " + std::to_string(error));

  result.image.resize(options.width * options.height);
  const uint32_t columns = (options.width - 1) / kTile + 1,
                 tiles = columns * ((options.height - 1) / kTile + 1);
  Team team;
  runFrames(options, result, [&](uint32_t stream) {
    std::atomic<uint32_t> next = 0;
    team.run([&] {
      for (uint32_t i; (i = next++) < tiles;)
        tile(options, scene, *world, stream, i % columns * kTile, i / columns * kTile, result.image.data());
    });
  });
  return result;
}

}  // namespace

int main(int argc, char** argv) { return runProgram(argc, argv, render); }
