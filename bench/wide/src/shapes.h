#pragma once

#include "../../rtcheck/src/scene.h"

// One of rtcheck's scenes, or
//   sheet:TRIANGLES          one rippled mesh
//   gems:MESHES:INSTANCES    small meshes, each of its own material, strewn over a floor
Scene makeAnyScene(const std::string& description, float aspect);
