#include "program.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace rl::tool {
namespace {

// Returns the shader's index, and loads each file once.
Result<uint32_t> addShader(Program& program, const Path& path) {
  auto known = std::ranges::find(program.shaders, path, &ShaderFile::path);
  if (known != program.shaders.end()) return static_cast<uint32_t>(known - program.shaders.begin());
  program.shaders.push_back(RL_TRY(loadShader(path)));
  return static_cast<uint32_t>(program.shaders.size() - 1);
}

std::optional<uint32_t>* slotInHitGroup(GroupDescription& group, Stage stage) {
  if (stage == Stage::ClosestHit) return &group.main;
  if (stage == Stage::AnyHit) return &group.anyHit;
  return stage == Stage::Intersection ? &group.intersection : nullptr;
}

Status fill(std::optional<uint32_t>& slot, const Program& program, uint32_t shader, const char* rule) {
  if (slot)
    return invalidInput(program.shaders[*slot].path.string(), " and ", program.shaders[shader].path.string(),
                        " do not go together: ", rule);
  slot = shader;
  return {};
}

Result<HitGroup> loadHitGroup(Program& program, std::span<const std::string> words) {
  if (words.size() < 2 || words[0].empty())
    return invalidInput("--hit-group takes a pattern of material names, and then shaders");
  HitGroup group{words[0]};
  for (const std::string& path : words.subspan(1)) {
    uint32_t shader = RL_TRY(addShader(program, path));
    std::optional<uint32_t>* slot = slotInHitGroup(group.shaders, program.shaders[shader].interface.stage);
    if (!slot) return invalidInput(path, " cannot be in a hit group; name it before the first --hit-group");
    RL_TRY(fill(*slot, program, shader, "a hit group has one shader of each stage"));
  }
  return group;
}

bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

Status checkMatchesAny(const std::string& pattern, const Scene& scene) {
  std::set<std::string> used;
  for (const Mesh& mesh : scene.meshes) used.insert(scene.materialNames[mesh.material]);
  std::string list;
  for (const std::string& name : used) {
    if (matches(pattern, name)) return {};
    list.append(list.empty() ? "'" : ", '").append(name).append("'");
  }
  return invalidInput("no material matches '", pattern, "'; the scene has ", list.empty() ? "none" : list);
}

Result<Treatment> treatInPipeline(const Program& program, const std::string& material, bool box) {
  size_t defaults = program.hitGroups.size() - 2;
  uint32_t index = 0;
  while (index < defaults && !matches(program.hitGroups[index].materials, material)) ++index;
  if (index == defaults && box) ++index;
  const GroupDescription& group = program.hitGroups[index].shaders;
  if (box && !group.intersection)
    return invalidInput("--boxes takes in the material '", material, "', which has no intersection shader");
  return Treatment{.box = group.intersection.has_value(), .opaque = !group.anyHit, .hitGroup = index};
}

}  // namespace

Result<Program> loadProgram(const RunOptions& options) {
  Program program;
  std::optional<uint32_t> entry;
  GroupDescription defaults;
  for (const std::string& path : options.shaders) {
    uint32_t shader = RL_TRY(addShader(program, path));
    Stage stage = program.shaders[shader].interface.stage;
    if (std::optional<uint32_t>* slot = slotInHitGroup(defaults, stage))
      RL_TRY(fill(*slot, program, shader, "say which materials use each with --hit-group PATTERN SHADER..."));
    else if (stage == Stage::Miss)
      program.misses.push_back(shader);
    else if (stage == Stage::Callable)
      program.callables.push_back(shader);
    else
      RL_TRY(fill(entry, program, shader, "a run has one compute or ray generation shader"));
  }
  for (const auto& words : options.hitGroups)
    program.hitGroups.push_back(RL_TRY(loadHitGroup(program, words)));
  program.hitGroups.push_back({.shaders = {defaults.main, defaults.anyHit}});
  program.hitGroups.push_back({.shaders = defaults});

  if (!entry) return invalidInput("a run needs a compute shader or a ray generation shader");
  program.entry = *entry;
  if (program.isCompute() && program.shaders.size() > 1)
    return invalidInput(program.shaders[*entry].path.string(), " is a compute shader, and so runs alone");
  if (defaults.intersection && options.boxes.empty())
    return invalidInput(program.shaders[*defaults.intersection].path.string(),
                        " has no boxes to intersect; name their materials with --boxes PATTERN");
  return program;
}

Result<std::vector<Treatment>> treatMaterials(const Program& program, const Scene& scene,
                                              std::span<const std::string> boxes) {
  for (const std::string& pattern : boxes) RL_TRY(checkMatchesAny(pattern, scene));
  for (const HitGroup& group : program.hitGroups)
    if (!group.materials.empty()) RL_TRY(checkMatchesAny(group.materials, scene));

  std::vector<Treatment> treatments;
  for (size_t i = 0; i < scene.materials.size(); ++i) {
    const std::string& name = scene.materialNames[i];
    bool box = std::ranges::any_of(boxes, [&](const std::string& pattern) { return matches(pattern, name); });
    if (program.isCompute())
      treatments.push_back({.box = box, .opaque = scene.materials[i].alphaCutoff == 0});
    else
      treatments.push_back(RL_TRY(treatInPipeline(program, name, box)));
  }
  return treatments;
}

}  // namespace rl::tool
