// The parts of loadScene.
#pragma once

#include <assimp/scene.h>

#include <memory>
#include <span>

#include "scene/scene.h"

namespace rl::tool {

// Reports the errors that Assimp reads past.
Result<std::unique_ptr<const aiScene>> importFile(const Path& path);

// Returns, for each material, the index of its texture or kNoTexture.
Result<std::vector<int32_t>> importTextures(const raylathe::Device& device, const aiScene& file,
                                            const Path& path, Scene& scene);

// Returns, for each material, the set of texture coordinates that it uses.
std::vector<uint32_t> importMaterials(const aiScene& file, std::span<const int32_t> textures, Scene& scene);

// From the front, a little above and to the right, and just far enough away.
Camera frameScene(const Scene& scene, float aspect);

// The file's first perspective camera, or else one that shows all the scene's meshes.
Camera chooseCamera(const aiScene& file, const Scene& scene, float aspect);

}  // namespace rl::tool
