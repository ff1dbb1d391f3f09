// DXIL containers and HLSL, which may hold many shaders, and hit groups too.
#pragma once

#include <span>

#include "commands.h"
#include "files/files.h"
#include "raylathe/dxil.h"

namespace rl::tool {

// HLSL goes by its extension, and a container by its content.
bool isDxil(const Path& path);

// Refuses options that no file has a use for.
Status checkDxilOptions(std::span<const std::string> paths, const DxilOptions& options);

// A word of --hit-group may instead name a shader or a hit group of a container.
bool namesFile(const std::string& word);

struct Exports {
  std::vector<raylathe::Shader> shaders;
  std::vector<raylathe::HitGroup> hitGroups;

  std::vector<raylathe::Shader> allShaders() const;  // with those of the groups
};

class DxilFiles {
 public:
  // The files form one library.
  static Result<DxilFiles> load(std::vector<std::string> paths, const SourceOptions& macros,
                                const DxilOptions& options);

  bool has(const std::string& name) const;

  // A shader or a hit group, or all the shaders of a file.
  Result<Exports> named(const std::string& word) const;

  // What --entry names. Of each role that it leaves open, all that the shaders' files have, but for what a
  // --hit-group takes.
  Result<Exports> chosenBy(const RunOptions& options) const;

 private:
  DxilFiles(raylathe::DxilLibrary library, std::vector<std::string> paths)
      : library_(std::move(library)), paths_(std::move(paths)) {}

  Status addOthers(Exports& chosen, const RunOptions& options) const;

  raylathe::DxilLibrary library_;
  std::vector<std::string> paths_;
};

}  // namespace rl::tool
