// The shaders of a run, and how they form a program.
#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "raylathe/program.h"
#include "scene/world.h"

namespace rl::tool {

struct HitGroup {
  std::string materials;  // a pattern; empty for the default groups
  raylathe::HitGroup shaders;
};

struct ShaderSet {
  std::vector<raylathe::Shader> all;
  std::optional<raylathe::Shader> entry;  // the kernel, or the compute or ray generation shader
  std::vector<raylathe::ShaderRecord> misses;
  std::vector<raylathe::ShaderRecord> callables;
  std::vector<HitGroup> hitGroups;  // the last two are the defaults for triangles and for boxes
  uint32_t stackSize = 0;

  bool isKernel() const { return entry->stage() == raylathe::Stage::Kernel; }
  bool isPipeline() const { return entry->stage() == raylathe::Stage::RayGeneration; }
};

Result<ShaderSet> loadShaderSet(const RunOptions& options);

// One for each of the scene's materials. `boxes` holds patterns.
Result<std::vector<Treatment>> treatMaterials(const ShaderSet& shaders, const Scene& scene,
                                              std::span<const std::string> boxes);

Result<raylathe::Program> createProgram(const raylathe::Device& device, const ShaderSet& shaders,
                                        const World& world);

}  // namespace rl::tool
