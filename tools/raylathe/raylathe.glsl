// The resources that `raylathe run` binds, and functions over them. They keep to set 3.
#ifndef RAYLATHE_GLSL
#define RAYLATHE_GLSL

#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require

struct RlVertex {
  vec3 position;
  float u;
  vec3 normal;  // zero if the file has none
  float v;
};

// One mesh. A hit is on rlGeometries[instance custom index + geometry index].
struct RlGeometry {
  vec3 lower;  // with `upper`, its bounds in object space
  uint firstIndex;
  vec3 upper;
  uint material;
};

struct RlMaterial {
  vec4 baseColor;
  vec3 emission;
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
};

layout(set = 3, binding = 0, rgba32f) uniform image2D rlImage;

layout(set = 3, binding = 1, std140) uniform RlFrame {
  mat4 cameraToWorld;  // the camera looks along -z, with y up
  uvec2 size;
  uint sampleIndex;
  uint sampleCount;
  float tanHalfFov;  // vertical
} rlFrame;

layout(set = 3, binding = 2) uniform accelerationStructureEXT rlScene;
layout(set = 3, binding = 3, std430) readonly buffer RlVertices { RlVertex rlVertices[]; };
layout(set = 3, binding = 4, std430) readonly buffer RlIndices { uint rlIndices[]; };
layout(set = 3, binding = 5, std430) readonly buffer RlGeometries { RlGeometry rlGeometries[]; };
layout(set = 3, binding = 6, std430) readonly buffer RlMaterials { RlMaterial rlMaterials[]; };
layout(set = 3, binding = 7) uniform sampler2D rlTextures[];

struct RlRay {
  vec3 origin;
  vec3 direction;
};

// `point` is in pixels from the image's top left corner, so a pixel's centre ends in .5.
RlRay rlCameraRay(vec2 point) {
  vec2 size = vec2(rlFrame.size);
  vec2 slope = (2 * point - size) / size.y * rlFrame.tanHalfFov;
  vec3 direction = mat3(rlFrame.cameraToWorld) * vec3(slope.x, -slope.y, -1);
  return RlRay(rlFrame.cameraToWorld[3].xyz, normalize(direction));
}

// A point on a triangle, in world space. Both normals are on the side that the file calls the front.
struct RlSurface {
  vec3 position;
  vec3 normal;
  vec3 faceNormal;
  vec2 uv;
  uint material;
};

RlSurface rlSurface(uint geometry, uint primitive, vec2 barycentrics, mat4x3 objectToWorld) {
  uint first = rlGeometries[geometry].firstIndex + 3 * primitive;
  RlVertex a = rlVertices[rlIndices[first]];
  RlVertex b = rlVertices[rlIndices[first + 1]];
  RlVertex c = rlVertices[rlIndices[first + 2]];
  vec3 weights = vec3(1 - barycentrics.x - barycentrics.y, barycentrics);

  // The cofactors are the inverse transpose times the determinant.
  mat3 m = mat3(objectToWorld);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float handedness = sign(dot(m[0], cofactors[0]));
  vec3 faceNormal = cross(b.position - a.position, c.position - a.position);
  vec3 normal = mat3(a.normal, b.normal, c.normal) * weights;

  RlSurface surface;
  surface.position = objectToWorld * vec4(mat3(a.position, b.position, c.position) * weights, 1);
  surface.normal = handedness * normalize(cofactors * (normal == vec3(0) ? faceNormal : normal));
  surface.faceNormal = handedness * normalize(cofactors * faceNormal);
  surface.uv = mat3x2(a.u, a.v, b.u, b.v, c.u, c.v) * weights;
  surface.material = rlGeometries[geometry].material;
  return surface;
}

// White for the index -1.
vec4 rlTexel(int index, vec2 uv) {
  return index < 0 ? vec4(1) : textureLod(rlTextures[nonuniformEXT(index)], uv, 0);
}

// The material's colour times its texture, in linear light.
vec4 rlBaseColor(uint material, vec2 uv) {
  return rlMaterials[material].baseColor * rlTexel(rlMaterials[material].baseColorTexture, uv);
}

// The material with each factor times its texture.
RlMaterial rlMaterialAt(uint index, vec2 uv) {
  RlMaterial material = rlMaterials[index];
  material.baseColor *= rlTexel(material.baseColorTexture, uv);
  material.emission *= rlTexel(material.emissionTexture, uv).rgb;
  vec4 finish = rlTexel(material.metallicRoughnessTexture, uv);
  material.metallic *= finish.b;
  material.roughness *= finish.g;
  return material;
}

// The alpha test.
bool rlIsSolid(uint geometry, uint primitive, vec2 barycentrics) {
  RlSurface surface = rlSurface(geometry, primitive, barycentrics, mat4x3(1));
  return rlBaseColor(surface.material, surface.uv).a >= rlMaterials[surface.material].alphaCutoff;
}

#endif
