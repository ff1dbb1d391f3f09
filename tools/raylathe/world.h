// A scene on a device.
#pragma once

#include <span>
#include <vector>

#include "arena.h"
#include "root_layout.h"
#include "scene.h"

namespace rl::tool {

// How rays meet the meshes of one material.
struct Treatment {
  bool box = false;  // the mesh's bounds stand in for its triangles
  bool opaque = true;
  uint32_t hitGroup = 0;
};

struct World {
  abi::StructureDescriptor structure{};
  abi::BufferDescriptor vertices{}, indices{}, geometries{}, materials{};
  std::vector<TextureDescriptor> textures;
  std::vector<uint32_t> hitGroups;  // of each geometry
};

// `treatments` has one for each material.
Result<World> buildWorld(Arena& arena, Scene scene, std::span<const Treatment> treatments);

}  // namespace rl::tool
