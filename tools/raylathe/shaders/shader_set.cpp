#include "shaders/shader_set.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "shaders/dxil_files.h"
#include "shaders/shader_file.h"

namespace rl::tool {
namespace {

using raylathe::Shader;
using raylathe::Stage;

// Loads each file once, and notes in `all` each shader that it hands out.
class Loader {
 public:
  Loader(const RunOptions& options, std::vector<Shader>& all) : options_(options), all_(all) {}

  Result<Exports> loadPositional() {
    RL_TRY(checkDxilOptions(options_.shaders, options_.dxil));
    if (std::ranges::any_of(options_.shaders, isDxil)) {
      std::vector<std::string> paths = options_.shaders;
      for (const std::vector<std::string>& words : options_.hitGroups)
        std::copy_if(words.begin() + 1, words.end(), std::back_inserter(paths), namesFile);
      dxil_ = RL_TRY(DxilFiles::load(paths, options_.source, options_.dxil));
      return note(RL_TRY(dxil_->chosenBy(options_)));
    }
    Exports exports;
    for (const std::string& path : options_.shaders) exports.shaders.push_back(RL_TRY(load(path)).shaders[0]);
    return exports;
  }

  Result<Exports> load(const std::string& word) {
    if (dxil_) return note(RL_TRY(dxil_->named(word)));
    auto known = std::ranges::find(all_, word, &Shader::name);
    return note({{known != all_.end() ? *known : RL_TRY(loadShader(word, options_.source))}});
  }

  bool isOfDxil() const { return dxil_.has_value(); }

 private:
  Exports note(Exports exports) {
    for (const Shader& shader : exports.allShaders())
      if (std::ranges::count(all_, shader) == 0) all_.push_back(shader);
    return exports;
  }

  const RunOptions& options_;
  std::vector<Shader>& all_;
  std::optional<DxilFiles> dxil_;
};

std::optional<Shader>* slotInHitGroup(raylathe::HitGroup& group, Stage stage) {
  if (stage == Stage::ClosestHit) return &group.closestHit;
  if (stage == Stage::AnyHit) return &group.anyHit;
  return stage == Stage::Intersection ? &group.intersection : nullptr;
}

Status fill(std::optional<Shader>& slot, const Shader& shader, const std::string& rule) {
  if (slot) return invalidInput(slot->name(), " and ", shader.name(), " do not go together: ", rule);
  slot = shader;
  return {};
}

Result<HitGroup> loadHitGroup(Loader& loader, std::span<const std::string> words) {
  HitGroup group{words[0]};
  for (const std::string& word : words.subspan(1)) {
    for (const Shader& shader : RL_TRY(loader.load(word)).allShaders()) {
      std::optional<Shader>* slot = slotInHitGroup(group.shaders, shader.stage());
      if (!slot)
        return invalidInput(shader.name(), " cannot be in a hit group; name it before the first --hit-group");
      RL_TRY(fill(*slot, shader, "a hit group has one shader of each stage"));
    }
  }
  return group;
}

// A library's group for triangles, and its group for boxes, replace those of loose shaders.
Status addDefaultGroups(ShaderSet& shaders, const raylathe::HitGroup& loose,
                        std::span<const raylathe::HitGroup> groups) {
  std::optional<raylathe::HitGroup> triangles, boxes;
  for (const raylathe::HitGroup& group : groups) {
    std::optional<raylathe::HitGroup>& slot = group.intersection ? boxes : triangles;
    if (slot)
      return invalidInput(
          "there are several hit groups for ", group.intersection ? "boxes" : "triangles",
          "; choose one with --entry NAME, or give each materials with --hit-group PATTERN NAME");
    slot = group;
  }
  shaders.hitGroups.push_back(
      {.shaders = triangles.value_or(raylathe::HitGroup{loose.closestHit, loose.anyHit})});
  shaders.hitGroups.push_back({.shaders = boxes.value_or(loose)});
  return {};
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

Result<Treatment> treatInPipeline(const ShaderSet& shaders, const std::string& material, bool box) {
  size_t defaults = shaders.hitGroups.size() - 2;
  uint32_t index = 0;
  while (index < defaults && !matches(shaders.hitGroups[index].materials, material)) ++index;
  if (index == defaults && box) ++index;
  const raylathe::HitGroup& group = shaders.hitGroups[index].shaders;
  if (box && !group.intersection)
    return invalidInput("there are boxes of the material '", material, "', which has no intersection shader");
  return Treatment{.box = group.intersection.has_value(), .opaque = !group.anyHit, .hitGroup = index};
}

// Gives the hit shaders among them, which are in no group. `advice` ends an error.
Result<raylathe::HitGroup> sortByStage(ShaderSet& set, std::span<const Shader> shaders,
                                       const std::string& advice) {
  raylathe::HitGroup loose;
  for (const Shader& shader : shaders) {
    if (shader.stage() == Stage::Vertex || shader.stage() == Stage::Fragment)
      return unsupported(shader.name(),
                         " draws, and so runs only through the Vulkan driver: see `raylathe exec`");
    if (std::optional<Shader>* slot = slotInHitGroup(loose, shader.stage()))
      RL_TRY(fill(*slot, shader, "say which materials use each with --hit-group PATTERN SHADER..." + advice));
    else if (shader.stage() == Stage::Miss)
      set.misses.push_back({shader});
    else if (shader.stage() == Stage::Callable)
      set.callables.push_back({shader});
    else
      RL_TRY(
          fill(set.entry, shader, "a run has one kernel, compute shader or ray generation shader" + advice));
  }
  return loose;
}

}  // namespace

Result<ShaderSet> loadShaderSet(const RunOptions& options) {
  for (const std::vector<std::string>& words : options.hitGroups)
    if (words.size() < 2 || words[0].empty())
      return invalidInput("--hit-group takes a pattern of material names, and then shaders");
  ShaderSet shaders{.stackSize = options.stackSize};
  Loader loader(options, shaders.all);
  const Exports exports = RL_TRY(loader.loadPositional());
  const raylathe::HitGroup loose = RL_TRY(sortByStage(
      shaders, exports.shaders, loader.isOfDxil() ? "; --entry NAME chooses among a library's" : ""));
  for (const auto& words : options.hitGroups)
    shaders.hitGroups.push_back(RL_TRY(loadHitGroup(loader, words)));
  RL_TRY(addDefaultGroups(shaders, loose, exports.hitGroups));

  RL_TRY(checkConstants(shaders.all, options.source));
  if (!shaders.entry) return invalidInput("a run needs a compute shader or a ray generation shader");
  if (!shaders.isPipeline() && shaders.all.size() > 1)
    return invalidInput(shaders.entry->name(), " is a compute shader, and so runs alone");
  if (!shaders.isPipeline() && options.stackSize)
    return invalidInput("--stack-size is for a ray-tracing pipeline");
  if (loose.intersection && options.boxes.empty() && options.spheres.empty() && options.aabbs.empty())
    return invalidInput(loose.intersection->name(),
                        " has no boxes to intersect; name their materials with --boxes PATTERN");
  return shaders;
}

Result<std::vector<Treatment>> treatMaterials(const ShaderSet& shaders, const Scene& scene,
                                              std::span<const std::string> boxes) {
  for (const std::string& pattern : boxes) RL_TRY(checkMatchesAny(pattern, scene));
  for (const HitGroup& group : shaders.hitGroups)
    if (!group.materials.empty()) RL_TRY(checkMatchesAny(group.materials, scene));
  std::set<size_t> procedural;
  for (const Mesh& mesh : scene.meshes)
    if (!mesh.boxes.empty()) procedural.insert(mesh.material);

  std::vector<Treatment> treatments;
  for (size_t i = 0; i < scene.materials.size(); ++i) {
    const std::string& name = scene.materialNames[i];
    bool box = procedural.contains(i) ||
               std::ranges::any_of(boxes, [&](const std::string& pattern) { return matches(pattern, name); });
    if (shaders.isPipeline())
      treatments.push_back(RL_TRY(treatInPipeline(shaders, name, box)));
    else
      treatments.push_back({.box = box, .opaque = scene.materials[i].alphaCutoff == 0});
  }
  return treatments;
}

Result<raylathe::Program> createProgram(const raylathe::Device& device, const ShaderSet& shaders,
                                        const World& world) {
  raylathe::ProgramOptions options;
  options.unsizedArrayLength = std::max<uint32_t>(options.unsizedArrayLength, world.textures.size());
  if (!shaders.isPipeline()) return raylathe::Program::create(device, *shaders.entry, options);
  raylathe::Pipeline pipeline{.rayGeneration = {*shaders.entry},
                              .miss = shaders.misses,
                              .callable = shaders.callables,
                              .stackSize = shaders.stackSize};
  for (uint32_t group : world.hitGroups) pipeline.hitGroups.push_back(shaders.hitGroups[group].shaders);
  return raylathe::Program::create(device, pipeline, options);
}

}  // namespace rl::tool
