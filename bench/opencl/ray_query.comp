// test/opencl_rays/kernels/ray_query.cl, statement by statement.
#version 460
#extension GL_EXT_ray_query : require

layout(local_size_x = 64) in;

struct Hit {
  float t, u, v;
  uint instance, geometry, primitive;
  uint frontFace;
  uint candidates;
};

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) readonly buffer Origins { vec4 origins[]; };
layout(binding = 2) readonly buffer Directions { vec4 directions[]; };
layout(binding = 3) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 4) writeonly buffer Hits { Hit hits[]; };

const uint kNoHit = ~0u;
const float kInfinity = 1.0 / 0.0;

bool isSolid(vec2 uv) { return ((int(uv.x * 4) + int(uv.y * 4)) & 1) == 0; }

float sphereDistance(vec4 sphere, vec3 origin, vec3 direction, float tMin) {
  vec3 offset = origin - sphere.xyz;
  float a = dot(direction, direction);
  float b = dot(offset, direction);
  float discriminant = b * b - a * (dot(offset, offset) - sphere.w * sphere.w);
  if (discriminant < 0) return kInfinity;
  float root = sqrt(discriminant);
  float enter = (-b - root) / a;
  float leave = (-b + root) / a;
  return enter >= tMin ? enter : leave >= tMin ? leave : kInfinity;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 origin = origins[i], direction = directions[i];
  Hit hit = Hit(kInfinity, 0, 0, kNoHit, kNoHit, kNoHit, 0, 0);
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 0xff, origin.xyz, origin.w, direction.xyz, direction.w);

  while (rayQueryProceedEXT(query)) {
    ++hit.candidates;
    if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
      if (isSolid(rayQueryGetIntersectionBarycentricsEXT(query, false))) rayQueryConfirmIntersectionEXT(query);
    } else {
      float t = sphereDistance(spheres[rayQueryGetIntersectionPrimitiveIndexEXT(query, false)],
                               rayQueryGetIntersectionObjectRayOriginEXT(query, false),
                               rayQueryGetIntersectionObjectRayDirectionEXT(query, false),
                               rayQueryGetRayTMinEXT(query));
      bool hasHit = rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
      if (t < (hasHit ? rayQueryGetIntersectionTEXT(query, true) : direction.w))
        rayQueryGenerateIntersectionEXT(query, t);
    }
  }

  uint type = rayQueryGetIntersectionTypeEXT(query, true);
  if (type != gl_RayQueryCommittedIntersectionNoneEXT) {
    hit.t = rayQueryGetIntersectionTEXT(query, true);
    hit.instance = rayQueryGetIntersectionInstanceIdEXT(query, true);
    hit.geometry = rayQueryGetIntersectionGeometryIndexEXT(query, true);
    hit.primitive = rayQueryGetIntersectionPrimitiveIndexEXT(query, true);
    if (type == gl_RayQueryCommittedIntersectionTriangleEXT) {
      vec2 uv = rayQueryGetIntersectionBarycentricsEXT(query, true);
      hit.u = uv.x;
      hit.v = uv.y;
      hit.frontFace = uint(rayQueryGetIntersectionFrontFaceEXT(query, true));
    }
  }
  hits[i] = hit;
}
