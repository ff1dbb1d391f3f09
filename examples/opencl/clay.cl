// A clay render with cl_intel_rt_production: each material's plain colour, lit by a sun and a sky, with a few
// diffuse bounces. Each launch follows one path for each pixel.
#include "raylathe.cl"

#ifndef BOUNCES
#define BOUNCES 4
#endif

#define TO_SUN normalize((float3)(-0.76f, 0.43f, 0.49f))
#define SUNLIGHT (float3)(3.2f, 2.6f, 1.8f)  // as a white surface that faces the sun shows it

static float3 sky(float3 direction) {
  return mix((float3)(0.2f, 0.17f, 0.14f), (float3)(0.55f, 0.62f, 0.75f), smoothstep(-0.6f, 0.0f, direction.y));
}

static uint scramble(uint x) {
  x = (x ^ x >> 16) * 0x45d9f3bu;
  x = (x ^ x >> 16) * 0x45d9f3bu;
  return x ^ x >> 16;
}

static float2 random2(uint* state) {
  uint first = scramble(++*state), second = scramble(++*state);
  return convert_float2((uint2)(first, second) >> 8) * 0x1p-24f;
}

// A normal plus such a point is a direction with a cosine's distribution.
static float3 randomOnSphere(uint* state) {
  float2 random = random2(state);
  float z = 2 * random.x - 1, radius = sqrt(1 - z * z), angle = 2 * M_PI_F * random.y;
  return (float3)(radius * cos(angle), radius * sin(angle), z);
}

// Every triangle counts as opaque, so one traversal finishes the query.
static intel_ray_desc_t opaque(intel_ray_desc_t ray, uint flags) {
  ray.flags = (intel_ray_flags_t)(flags | intel_ray_flags_force_opaque |
                                  intel_ray_flags_skip_procedural_primitives);
  return ray;
}

static bool hits(intel_ray_query_t query) {
  intel_ray_query_start_traversal(query);
  intel_ray_query_sync(query);
  return intel_has_committed_hit(query);
}

kernel void render(global float4* rlImage, constant RlFrame* rlFrame,
                   intel_raytracing_acceleration_structure_t rlScene, global const RlGeometry* rlGeometries,
                   global const uint* rlIndices, global const RlVertex* rlVertices,
                   global const RlMaterial* rlMaterials) {
  uint2 pixel = (uint2)(get_global_id(0), get_global_id(1));
  uint index = pixel.y * rlFrame->size.x + pixel.x;
  uint state = scramble(scramble(index) + rlFrame->sampleIndex);
  intel_ray_desc_t ray = rlCameraRay(rlFrame, convert_float2(pixel) + random2(&state));

  float3 light = 0, throughput = 1;
  for (int bounce = 0; bounce <= BOUNCES; ++bounce) {
    float3 direction = rlVector(ray.direction);
    intel_ray_query_t query = intel_ray_query_init(opaque(ray, 0), rlScene);
    if (!hits(query)) {
      intel_ray_query_abandon(query);
      light += throughput * sky(direction);
      break;
    }
    RlSurface surface = rlSurface(query, intel_hit_type_committed_hit, rlGeometries, rlIndices, rlVertices);
    intel_ray_query_abandon(query);

    global const RlMaterial* material = rlMaterials + surface.material;
    light += throughput * rlVector(material->emission);
    throughput *= 0.55f * material->baseColor.xyz;
    float side = dot(surface.faceNormal, direction) < 0 ? 1 : -1;
    float3 normal = side * surface.normal;
    // Off the surface, far enough to outweigh rounding.
    float gap = 2e-5f * (length(surface.position) + length(rlFrame->cameraToWorld[3].xyz));
    float3 origin = surface.position + side * gap * surface.faceNormal;

    float3 toSun = normalize(TO_SUN + 0.012f * randomOnSphere(&state));
    if (dot(normal, toSun) > 0) {
      intel_ray_desc_t sunRay = opaque(rlRay(origin, toSun), intel_ray_flags_accept_first_hit_and_end_search);
      intel_ray_query_t shadow = intel_ray_query_init(sunRay, rlScene);
      if (!hits(shadow)) light += throughput * SUNLIGHT * dot(normal, toSun);
      intel_ray_query_abandon(shadow);
    }
    ray = rlRay(origin, normalize(normal + 0.999f * randomOnSphere(&state)));
  }
  rlImage[index] = (float4)(light, 1);
}
