// The shaders of a run, and how they form a pipeline.
#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "shader_file.h"
#include "world.h"

namespace rl::tool {

struct HitGroup {
  std::string materials;  // a pattern; empty for the default groups
  GroupDescription shaders;
};

struct Program {
  std::vector<ShaderFile> shaders;
  uint32_t entry = 0;  // the compute or ray generation shader
  std::vector<uint32_t> misses;
  std::vector<uint32_t> callables;
  std::vector<HitGroup> hitGroups;  // the last two are the defaults for triangles and for boxes

  const ShaderInterface& entryInterface() const { return shaders[entry].interface; }
  bool isCompute() const { return entryInterface().stage == Stage::Compute; }
};

Result<Program> loadProgram(const RunOptions& options);

// One for each of the scene's materials. `boxes` holds patterns.
Result<std::vector<Treatment>> treatMaterials(const Program& program, const Scene& scene,
                                              std::span<const std::string> boxes);

}  // namespace rl::tool
