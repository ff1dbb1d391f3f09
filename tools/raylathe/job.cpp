#include "job.h"

#include "support/align.h"

namespace rl::tool {
namespace {

// Returns the group of each shader.
std::vector<uint32_t> addGeneralGroups(std::vector<GroupDescription>& groups,
                                       std::span<const uint32_t> shaders) {
  std::vector<uint32_t> added;
  for (uint32_t shader : shaders) {
    added.push_back(groups.size());
    groups.push_back({.main = shader});
  }
  return added;
}

Result<abi::ShaderTable> makeTable(Arena& arena, const Pipeline& pipeline, std::span<const uint32_t> groups) {
  std::vector<ShaderIdentifier> records;
  for (uint32_t group : groups) records.push_back(pipeline.identifier(group));
  abi::BufferDescriptor table = RL_TRY(arena.upload(records));
  return abi::ShaderTable{table.address, table.size, sizeof(ShaderIdentifier)};
}

Result<Job> compileDispatch(Device& device, const ShaderFile& shader, const RootSignature& root,
                            uint32_t width, uint32_t height) {
  ShaderGroup group{RL_TRY(aboutFile(shader.path, compileShader(device, root, shader.source())))};
  const auto& workgroup = shader.interface.workgroupSize;
  return Job{RL_TRY(device.link({&group, 1})),
             {.size = {divideUp(width, workgroup[0]), divideUp(height, workgroup[1]), 1}}};
}

}  // namespace

Result<Job> compileJob(Arena& arena, const Program& program, const RootSignature& root, const World& world,
                       uint32_t width, uint32_t height) {
  Device& device = arena.device();
  if (program.isCompute())
    return compileDispatch(device, program.shaders[program.entry], root, width, height);

  std::vector<ShaderSource> sources;
  sources.reserve(program.shaders.size());
  for (const ShaderFile& shader : program.shaders) sources.push_back(shader.source());
  std::vector<GroupDescription> groups;
  groups.reserve(program.hitGroups.size());
  for (const HitGroup& group : program.hitGroups) groups.push_back(group.shaders);
  std::vector<uint32_t> entries = addGeneralGroups(groups, {&program.entry, 1});
  std::vector<uint32_t> misses = addGeneralGroups(groups, program.misses);
  std::vector<uint32_t> callables = addGeneralGroups(groups, program.callables);

  std::vector<ShaderGroup> compiled = RL_TRY(compileGroups(device, root, sources, groups));
  Job job{RL_TRY(device.link(compiled)),
          {.size = {width, height, 1}, .maxRecursionDepth = abi::kMaxRecursionDepth}};
  job.launch.rayGeneration = RL_TRY(makeTable(arena, *job.pipeline, entries));
  job.launch.miss = RL_TRY(makeTable(arena, *job.pipeline, misses));
  job.launch.hit = RL_TRY(makeTable(arena, *job.pipeline, world.hitGroups));
  job.launch.callable = RL_TRY(makeTable(arena, *job.pipeline, callables));
  return job;
}

}  // namespace rl::tool
