#version 460
// A path tracer on ray queries. Each launch follows one path for each pixel.
#extension GL_GOOGLE_include_directive : require
#include "raylathe.glsl"

#include "../scene/daylight.glsl"
#include "random.glsl"
#include "scatter.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const int kMaxBounces = 12;
// Limits on the sunlight of one sample, which trade a little bias for no stray bright pixels.
const float kBrightestDirect = 12;
const float kBrightestIndirect = 2.5;

#define GEOMETRY(query, committed)                                   \
  (rayQueryGetIntersectionInstanceCustomIndexEXT(query, committed) + \
   rayQueryGetIntersectionGeometryIndexEXT(query, committed))

// A blended surface stops some paths. The draw leaves the random state alone, as candidates come in any order.
bool candidateIsSolid(rayQueryEXT query) {
  RlSurface surface = rlSurface(GEOMETRY(query, false), rayQueryGetIntersectionPrimitiveIndexEXT(query, false),
                                rayQueryGetIntersectionBarycentricsEXT(query, false), mat4x3(1));
  float alpha = rlBaseColor(surface.material, surface.uv).a;
  if (rlMaterials[surface.material].blends == 0) return alpha >= rlMaterials[surface.material].alphaCutoff;
  uint layer = floatBitsToUint(rayQueryGetIntersectionTEXT(query, false));
  return alpha > float(hash(hash(randomState + rlFrame.sampleIndex) + layer) >> 8) / (1 << 24);
}

bool findSurface(RlRay ray, out RlSurface surface) {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, rlScene, gl_RayFlagsNoneEXT, 0xff, ray.origin, 0, ray.direction, kFar);
  while (rayQueryProceedEXT(query))
    if (candidateIsSolid(query)) rayQueryConfirmIntersectionEXT(query);
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return false;
  surface = rlSurface(GEOMETRY(query, true), rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
                      rayQueryGetIntersectionBarycentricsEXT(query, true),
                      rayQueryGetIntersectionObjectToWorldEXT(query, true));
  return true;
}

// The share of light that arrives along a ray. Glass tints it without bending it.
vec3 transmittance(RlRay ray) {
  const uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsNoOpaqueEXT;
  vec3 share = vec3(1);
  rayQueryEXT query;
  rayQueryInitializeEXT(query, rlScene, flags, 0xff, ray.origin, 0, ray.direction, kFar);
  while (rayQueryProceedEXT(query)) {
    uint material = rlGeometries[GEOMETRY(query, false)].material;
    if (rlMaterials[material].transmission > 0.5)
      share *= 0.85 * rlMaterials[material].baseColor.rgb;
    else if (rlMaterials[material].alphaCutoff == 0 || candidateIsSolid(query))
      return vec3(0);
  }
  return share;
}

float peak(vec3 light) { return max(light.r, max(light.g, light.b)); }

vec3 followPath(RlRay ray) {
  vec3 light = vec3(0), throughput = vec3(1);
  float roughest = 0;  // a highlight is never sharper than the bounces that led to it
  for (int depth = 0; depth < kMaxBounces; ++depth) {
    RlSurface surface;
    if (!findSurface(ray, surface)) return light + throughput * sky(ray.direction);
    RlMaterial material = rlMaterialAt(surface.material, surface.uv);
    vec3 color = material.baseColor.rgb;
    light += throughput * material.emission;

    bool front = dot(surface.faceNormal, ray.direction) < 0;
    vec3 normal = front ? surface.normal : -surface.normal;
    if (dot(normal, ray.direction) > -0.01) normal = front ? surface.faceNormal : -surface.faceNormal;
    mat3 basis = basisAround(normal);
    vec3 toEye = -ray.direction * basis;
    toEye.z = max(toEye.z, 1e-4);

    bool glass = material.transmission > 0.5;
    Coating coating = glass ? coatingOf(vec3(0), 0, max(0.12, roughest))
                            : coatingOf(color, material.metallic, max(material.roughness, roughest));
    vec3 toSun = normalize(basisAround(kToSun) * vec3(kSunRadius * randomInDisc(random2()), 1));
    vec3 sunlight = throughput * kSunlight * reflectance(coating, toEye, toSun * basis);
    vec2 random = random2();
    Bounce bounce = glass ? crossGlass(color, front ? 1 / material.ior : material.ior, toEye, random.x)
                          : bounceOff(coating, toEye, random);
    ray.direction = basis * bounce.direction;
    ray.origin = lift(surface.position, surface.faceNormal, ray.direction);
    throughput *= bounce.weight;
    roughest = max(roughest, 0.7 * bounce.roughness);

    if (dot(toSun, normal) > 0 && peak(sunlight) > 1e-3) {
      sunlight /= max(1, peak(sunlight) / (depth == 0 ? kBrightestDirect : kBrightestIndirect));
      light += sunlight * transmittance(RlRay(lift(surface.position, surface.faceNormal, toSun), toSun));
    }

    // Dim paths end at random, and those that go on make up for them.
    float survival = min(1, (depth == 0 ? 1e3 : 2.5) * peak(throughput));
    if (random2().x >= survival) break;
    throughput /= survival;
  }
  return light;
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(pixel, rlFrame.size))) return;
  seedRandom(pixel);
  imageStore(rlImage, ivec2(pixel), vec4(followPath(rlCameraRay(pixel + random2())), 1));
}
