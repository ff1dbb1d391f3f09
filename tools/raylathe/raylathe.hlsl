// What raylathe.glsl declares, for HLSL. The resources keep to space 3, and the two arrays to space 4.
#ifndef RAYLATHE_HLSL
#define RAYLATHE_HLSL

struct RlVertex {
  float3 position;
  float u;
  float3 normal;  // zero if the file has none
  float v;
};

// One mesh. A hit is on rlGeometries[InstanceID() + GeometryIndex()].
struct RlGeometry {
  float3 lower;  // with `upper`, its bounds in object space
  uint firstIndex;
  float3 upper;
  uint material;
};

struct RlMaterial {
  float4 baseColor;
  float3 emission;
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

struct RlFrame {
  column_major float4x4 cameraToWorld;  // the camera looks along -z, with y up
  uint2 size;
  uint sampleIndex;
  uint sampleCount;
  float tanHalfFov;  // vertical
};

RWTexture2D<float4> rlImage : register(u0, space3);
ConstantBuffer<RlFrame> rlFrame : register(b0, space3);
RaytracingAccelerationStructure rlScene : register(t0, space3);
StructuredBuffer<RlVertex> rlVertices : register(t1, space3);
StructuredBuffer<uint> rlIndices : register(t2, space3);
StructuredBuffer<RlGeometry> rlGeometries : register(t3, space3);
StructuredBuffer<RlMaterial> rlMaterials : register(t4, space3);
Texture2D<float4> rlTextures[] : register(t0, space4);
SamplerState rlSamplers[] : register(s0, space4);

// `pixel` is counted from the image's top left corner, so a pixel's centre ends in .5.
RayDesc rlCameraRay(float2 pixel) {
  float2 size = float2(rlFrame.size);
  float2 slope = (2 * pixel - size) / size.y * rlFrame.tanHalfFov;
  RayDesc ray;
  ray.Origin = mul(rlFrame.cameraToWorld, float4(0, 0, 0, 1)).xyz;
  ray.Direction = normalize(mul(rlFrame.cameraToWorld, float4(slope.x, -slope.y, -1, 0)).xyz);
  ray.TMin = 0;
  ray.TMax = 1e30;
  return ray;
}

// A point on a triangle, in world space. Both normals are on the side that the file calls the front.
struct RlSurface {
  float3 position;
  float3 normal;
  float3 faceNormal;
  float2 uv;
  uint material;
};

RlSurface rlSurface(uint geometry, uint primitive, float2 barycentrics, float3x4 objectToWorld) {
  uint first = rlGeometries[geometry].firstIndex + 3 * primitive;
  RlVertex a = rlVertices[rlIndices[first]];
  RlVertex b = rlVertices[rlIndices[first + 1]];
  RlVertex c = rlVertices[rlIndices[first + 2]];
  float3 weights = float3(1 - barycentrics.x - barycentrics.y, barycentrics);

  // The cofactors are the inverse transpose times the determinant.
  float3 x = objectToWorld[0].xyz, y = objectToWorld[1].xyz, z = objectToWorld[2].xyz;
  float3x3 cofactors = float3x3(cross(y, z), cross(z, x), cross(x, y));
  float handedness = sign(dot(x, cofactors[0]));
  float3 faceNormal = cross(b.position - a.position, c.position - a.position);
  float3 normal = mul(weights, float3x3(a.normal, b.normal, c.normal));
  if (all(normal == 0)) normal = faceNormal;

  RlSurface surface;
  surface.position = mul(objectToWorld, float4(mul(weights, float3x3(a.position, b.position, c.position)), 1));
  surface.normal = handedness * normalize(mul(cofactors, normal));
  surface.faceNormal = handedness * normalize(mul(cofactors, faceNormal));
  surface.uv = mul(weights, float3x2(a.u, a.v, b.u, b.v, c.u, c.v));
  surface.material = rlGeometries[geometry].material;
  return surface;
}

// White for the index -1.
float4 rlTexel(int index, float2 uv) {
  if (index < 0) return float4(1, 1, 1, 1);
  return rlTextures[NonUniformResourceIndex(index)].SampleLevel(rlSamplers[NonUniformResourceIndex(index)], uv, 0);
}

// The material's colour times its texture, in linear light.
float4 rlBaseColor(uint material, float2 uv) {
  return rlMaterials[material].baseColor * rlTexel(rlMaterials[material].baseColorTexture, uv);
}

// The material with each factor times its texture.
RlMaterial rlMaterialAt(uint index, float2 uv) {
  RlMaterial material = rlMaterials[index];
  material.baseColor *= rlTexel(material.baseColorTexture, uv);
  material.emission *= rlTexel(material.emissionTexture, uv).rgb;
  float4 finish = rlTexel(material.metallicRoughnessTexture, uv);
  material.metallic *= finish.b;
  material.roughness *= finish.g;
  return material;
}

// The alpha test.
bool rlIsSolid(uint geometry, uint primitive, float2 barycentrics) {
  RlSurface surface = rlSurface(geometry, primitive, barycentrics, float3x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0));
  return rlBaseColor(surface.material, surface.uv).a >= rlMaterials[surface.material].alphaCutoff;
}

#endif
