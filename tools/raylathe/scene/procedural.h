#pragma once

#include "commands.h"
#include "scene/scene.h"

namespace rl::tool {

// Adds the boxes of --spheres and of --aabbs, each as one mesh in world space with a material of its own.
Status addProceduralMeshes(Scene& scene, const RunOptions& options);

}  // namespace rl::tool
