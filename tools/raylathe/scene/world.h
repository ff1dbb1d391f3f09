// A scene on a device.
#pragma once

#include <span>
#include <vector>

#include "raylathe/argument.h"
#include "scene/scene.h"

namespace rl::tool {

// How rays meet the meshes of one material.
struct Treatment {
  bool box = false;  // the mesh's boxes, or else its bounds, stand in for its triangles
  bool opaque = true;
  uint32_t hitGroup = 0;
};

// RlGeometry in raylathe.glsl and raylathe.cl.
struct Geometry {
  Vec3 lower;
  uint32_t firstIndex;
  Vec3 upper;
  uint32_t material;
};

struct World {
  raylathe::TopLevel structure;
  raylathe::Buffer vertices, indices, geometries, materials;
  std::vector<raylathe::Texture> textures;
  std::vector<uint32_t> hitGroups;  // of each geometry
};

// `treatments` has one for each material.
Result<World> buildWorld(const raylathe::Device& device, Scene scene, std::span<const Treatment> treatments,
                         const raylathe::BuildOptions& options);

}  // namespace rl::tool
