// The types of what `raylathe run` gives to kernels, and functions over them. A kernel asks by name:
//
//   global float4* rlImage                             constant RlFrame* rlFrame
//   intel_raytracing_acceleration_structure_t rlScene  global const RlGeometry* rlGeometries
//   global const uint* rlIndices                       global const RlVertex* rlVertices
//   global const RlMaterial* rlMaterials
#ifndef RAYLATHE_CL
#define RAYLATHE_CL

typedef struct {
  intel_float3 position;
  float u;
  intel_float3 normal;  // zero if the file has none
  float v;
} RlVertex;

// One mesh. A hit is on rlGeometries[rlGeometryOf(query, type)].
typedef struct {
  intel_float3 lower;  // with `upper`, its bounds in object space
  uint firstIndex;
  intel_float3 upper;
  uint material;
} RlGeometry;

typedef struct {
  float4 baseColor;
  intel_float3 emission;
  float metallic;
  float roughness;
  float transmission;
  float ior;
  float alphaCutoff;  // 0 if the material has no holes
  // Each is an index into rlTextures, or -1.
  int baseColorTexture;
  int emissionTexture;
  int metallicRoughnessTexture;  // metallic is in blue, and roughness in green
  uint blends;                   // 1 if alpha is meant as the share of light that is stopped
} RlMaterial;

typedef struct {
  float4 cameraToWorld[4];  // by columns; the camera looks along -z, with y up
  uint2 size;
  uint sampleIndex;
  uint sampleCount;
  float tanHalfFov;  // vertical
} RlFrame;

static inline float3 rlVector(intel_float3 v) { return (float3)(v.x, v.y, v.z); }

// Without flags or limits, and for all instances.
static inline intel_ray_desc_t rlRay(float3 origin, float3 direction) {
  return (intel_ray_desc_t){{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z},
                            0, MAXFLOAT, 0xff, intel_ray_flags_none};
}

// `point` is in pixels from the image's top left corner, so a pixel's centre ends in .5.
static inline intel_ray_desc_t rlCameraRay(constant RlFrame* frame, float2 point) {
  constant float4* m = frame->cameraToWorld;
  float2 size = convert_float2(frame->size);
  float2 slope = (2 * point - size) / size.y * frame->tanHalfFov;
  return rlRay(m[3].xyz, normalize(slope.x * m[0].xyz - slope.y * m[1].xyz - m[2].xyz));
}

static inline uint rlGeometryOf(intel_ray_query_t query, intel_hit_type_t type) {
  return intel_get_hit_instance_user_id(query, type) + intel_get_hit_geometry_id(query, type);
}

// A point on a triangle, in world space. Both normals are on the side that the file calls the front.
typedef struct {
  float3 position;
  float3 normal;
  float3 faceNormal;
  float2 uv;
  uint material;
} RlSurface;

static inline RlSurface rlSurface(intel_ray_query_t query, intel_hit_type_t type,
                                  global const RlGeometry* geometries, global const uint* indices,
                                  global const RlVertex* vertices) {
  global const RlGeometry* geometry = geometries + rlGeometryOf(query, type);
  global const uint* corners = indices + geometry->firstIndex + 3 * intel_get_hit_primitive_id(query, type);
  RlVertex a = vertices[corners[0]], b = vertices[corners[1]], c = vertices[corners[2]];
  intel_float2 weights = intel_get_hit_barycentrics(query, type);
  float rest = 1 - weights.x - weights.y;

  float3 side1 = rlVector(b.position) - rlVector(a.position);
  float3 side2 = rlVector(c.position) - rlVector(a.position);
  float3 point = rlVector(a.position) + weights.x * side1 + weights.y * side2;
  float3 face = cross(side1, side2);
  float3 normal = rest * rlVector(a.normal) + weights.x * rlVector(b.normal) + weights.y * rlVector(c.normal);
  if (all(normal == 0)) normal = face;

  // The cofactors are the inverse transpose times the determinant.
  intel_float4x3 toWorld = intel_get_hit_object_to_world(query, type);
  float3 x = rlVector(toWorld.vx), y = rlVector(toWorld.vy), z = rlVector(toWorld.vz);
  float3 cx = cross(y, z), cy = cross(z, x), cz = cross(x, y);
  float handedness = sign(dot(x, cx));

  RlSurface surface;
  surface.position = point.x * x + point.y * y + point.z * z + rlVector(toWorld.p);
  surface.normal = handedness * normalize(normal.x * cx + normal.y * cy + normal.z * cz);
  surface.faceNormal = handedness * normalize(face.x * cx + face.y * cy + face.z * cz);
  surface.uv = rest * (float2)(a.u, a.v) + weights.x * (float2)(b.u, b.v) + weights.y * (float2)(c.u, c.v);
  surface.material = geometry->material;
  return surface;
}

#endif
