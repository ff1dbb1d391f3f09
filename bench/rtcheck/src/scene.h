// Scene description shared by both renderers. Vertex, Sphere, Material and View have the layouts
// declared in shaders/interface.glsl.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vec.h"

struct Vertex {
  Vec3 position;
  float u;
  Vec3 normal;
  float v;
};

struct Sphere {
  Vec3 center;
  float radius;
};

enum MaterialKind : uint32_t { kDiffuse, kMetal, kGlass, kEmissive };

struct Material {
  Vec3 color;
  MaterialKind kind = kDiffuse;
  float roughness = 0;
  float textured = 0;  // how strongly the texture modulates the colour
  float ior = 1.5f;
  float padding = 0;
};

struct View {
  alignas(16) Vec3 eye;
  float epsilon;  // distance by which secondary rays leave a surface
  alignas(16) Vec3 forward;
  float aoRadius;
  alignas(16) Vec3 right;
  alignas(16) Vec3 up;
  alignas(16) Vec3 lightCorner;  // one parallelogram light that shines along cross(lightU, lightV)
  alignas(16) Vec3 lightU;
  alignas(16) Vec3 lightV;
  alignas(16) Vec3 lightRadiance;
  alignas(16) Vec3 horizon;
  alignas(16) Vec3 zenith;
};

// Either indexed triangles or spheres, of one material.
struct Geometry {
  uint32_t material = 0;
  bool alphaTested = false;
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Sphere> spheres;
  const void* extension = nullptr;  // for the pNext of Vulkan's triangle data
};

// One bottom-level acceleration structure; its geometries are all triangles or all spheres.
using Mesh = std::vector<Geometry>;

struct Instance {
  uint32_t mesh;
  Transform transform;
};

constexpr int kTextureSize = 256;

struct Scene {
  std::vector<Mesh> meshes;
  std::vector<Instance> instances;
  std::vector<Material> materials;
  std::vector<uint8_t> texture;  // RGBA8: a masonry pattern in RGB, a leaf outline in A
  View view{};
};

// `name` is room, hall, terrain, forest, spheres or the path of an .obj file.
Scene makeScene(const std::string& name, uint32_t seed, float aspect);

// Faces are grouped by `usemtl` into geometries that cycle through `materialCount` materials.
Mesh loadObj(const std::string& path, uint32_t materialCount);

// Gives each vertex from `firstVertex` on that has no normal the mean of its faces' normals.
void fillNormals(Geometry& geometry, size_t firstVertex = 0, size_t firstIndex = 0);
