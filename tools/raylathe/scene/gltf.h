// What Assimp overlooks in a glTF file.
#pragma once

#include "files/files.h"

namespace rl::tool {

// Takes the content of a .gltf or .glb file, and gives one that Assimp reads rightly. Refuses or reports
// extensions that it would silently get wrong. A malformed file is left for Assimp to refuse.
Result<std::string> prepareGltf(const Path& path, std::string file);

}  // namespace rl::tool
