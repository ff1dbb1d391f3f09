// How Assimp reaches a scene's files.
#pragma once

#include <assimp/DefaultIOSystem.h>

#include <optional>

#include "files/files.h"

namespace rl::tool {

// The file that a scene means by a path, which may be a URI or come from a system that ignores case.
std::optional<Path> findNamedFile(const Path& path);

class SceneFiles : public Assimp::DefaultIOSystem {
 public:
  // Reads the scene's own file, if its format needs mending. Adds the path of each file to `opened`.
  static Result<std::unique_ptr<SceneFiles>> of(const Path& scene, std::vector<std::string>& opened);

  SceneFiles(Path scene, std::optional<std::string> mended, std::vector<std::string>& opened)
      : scene_(std::move(scene)), mended_(std::move(mended)), opened_(opened) {}

  bool Exists(const char* path) const override;
  Assimp::IOStream* Open(const char* path, const char* mode) override;

 private:
  Path scene_;
  std::optional<std::string> mended_;
  std::vector<std::string>& opened_;
};

}  // namespace rl::tool
