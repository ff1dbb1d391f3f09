#include "shaders/dxil_files.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "shaders/glsl.h"
#include "shaders/hlsl.h"

namespace rl::tool {
namespace {

using raylathe::DxilLibrary;
using raylathe::HitGroupExport;
using raylathe::Shader;
using raylathe::Stage;

enum class Role { Entry, Miss, Callable, Hit };

Role roleOf(Stage stage) {
  if (stage == Stage::Compute || stage == Stage::RayGeneration) return Role::Entry;
  return stage == Stage::Miss ? Role::Miss : stage == Stage::Callable ? Role::Callable : Role::Hit;
}

bool isHlsl(const Path& path) { return extensionOf(path) == ".hlsl"; }

Result<std::string> containerOf(const Path& path, const SourceOptions& macros, const DxilOptions& options) {
  if (!macros.kernel.empty() || !macros.version.empty())
    return invalidInput("--cl-std and --kernel are for OpenCL C; choose a shader of ", path.string(),
                        " with --entry");
  return isHlsl(path) ? compileHlsl(path, macros, options) : readFile(path, kMaxShaderFileSize);
}

Result<raylathe::Subobjects> subobjectsOf(const DxilOptions& options) {
  if (options.rootSignature.empty()) return raylathe::Subobjects();
  std::string container = RL_TRY(readFile(options.rootSignature, kMaxShaderFileSize));
  raylathe::GlobalRootSignature global{
      RL_TRY(aboutFile(options.rootSignature, raylathe::RootSignature::read(container)))};
  return raylathe::Subobjects{.associations = {{global}}};
}

bool isNamed(const DxilLibrary::Export& shader, const std::string& name) {
  return name == shader.name || name == shader.mangledName;
}

}  // namespace

bool isDxil(const Path& path) {
  std::string extension = extensionOf(path), magic(4, 0);
  std::error_code ignored;
  if (is_regular_file(path, ignored)) std::ifstream(path).read(magic.data(), magic.size());
  return magic == "DXBC" || isHlsl(path) || extension == ".dxil" || extension == ".cso";
}

Status checkDxilOptions(std::span<const std::string> paths, const DxilOptions& options) {
  if (options == DxilOptions() || std::ranges::any_of(paths, isDxil)) return {};
  return invalidInput("--entry, --root-signature and --dxc are for DXIL and HLSL, and ", paths[0],
                      " is neither");
}

std::vector<Shader> Exports::allShaders() const {
  std::vector<Shader> all = shaders;
  for (const raylathe::HitGroup& group : hitGroups)
    for (const std::optional<Shader>& shader : {group.closestHit, group.anyHit, group.intersection})
      if (shader) all.push_back(*shader);
  return all;
}

bool namesFile(const std::string& word) {
  std::error_code ignored;
  return word.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(word, ignored);
}

Result<DxilFiles> DxilFiles::load(std::vector<std::string> paths, const SourceOptions& macros,
                                  const DxilOptions& options) {
  if (std::ranges::none_of(paths, isHlsl) &&
      !(macros.defines.empty() && macros.includeFolders.empty() && options.compilerFlags.empty()))
    return invalidInput("-D, -I and --dxc are for source text, and ", paths[0], " does not end in .hlsl");
  std::set<std::string> seen;
  std::erase_if(paths, [&](const std::string& path) { return !seen.insert(path).second; });
  std::vector<std::string> contents(paths.size());
  std::vector<raylathe::DxilContainer> containers;
  for (size_t i = 0; i < paths.size(); ++i) {
    contents[i] = RL_TRY(containerOf(paths[i], macros, options));
    containers.push_back({contents[i], paths[i]});
  }
  return DxilFiles(RL_TRY(DxilLibrary::read(containers, RL_TRY(subobjectsOf(options)))), std::move(paths));
}

bool DxilFiles::has(const std::string& name) const {
  return std::ranges::count(library_.hitGroups(), name, &HitGroupExport::name) ||
         std::ranges::any_of(library_.exports(), [&](const auto& shader) { return isNamed(shader, name); });
}

Result<Exports> DxilFiles::named(const std::string& word) const {
  if (std::ranges::count(library_.hitGroups(), word, &HitGroupExport::name))
    return Exports{.hitGroups = {RL_TRY(library_.hitGroup(word))}};
  size_t file = std::ranges::find(paths_, word) - paths_.begin();
  if (file == paths_.size()) return Exports{{RL_TRY(library_.shader(word))}};
  Exports all;
  for (const DxilLibrary::Export& shader : library_.exports())
    if (shader.container == file) all.shaders.push_back(RL_TRY(library_.shader(shader)));
  if (all.shaders.empty()) return invalidInput(word, " holds no shaders");
  return all;
}

Result<Exports> DxilFiles::chosenBy(const RunOptions& options) const {
  Exports chosen;
  for (const std::string& name : options.dxil.entries) {
    Exports more = RL_TRY(named(name));
    std::ranges::copy(more.shaders, std::back_inserter(chosen.shaders));
    std::ranges::copy(more.hitGroups, std::back_inserter(chosen.hitGroups));
  }
  if (std::ranges::count(chosen.shaders, Stage::Compute, &Shader::stage) == 0)
    RL_TRY(addOthers(chosen, options));
  return chosen;
}

Status DxilFiles::addOthers(Exports& chosen, const RunOptions& options) const {
  std::set<Role> filled;
  for (const Shader& shader : chosen.shaders) filled.insert(roleOf(shader.stage()));
  if (!chosen.hitGroups.empty()) filled.insert(Role::Hit);
  std::set<std::string> taken;
  for (const std::vector<std::string>& words : options.hitGroups)
    taken.insert(words.begin() + 1, words.end());

  if (!library_.hitGroups().empty() && filled.insert(Role::Hit).second)
    for (const HitGroupExport& group : library_.hitGroups())
      if (!taken.contains(group.name)) chosen.hitGroups.push_back(RL_TRY(library_.hitGroup(group.name)));
  for (const DxilLibrary::Export& shader : library_.exports()) {
    bool isTaken = taken.contains(shader.name) || taken.contains(shader.mangledName) ||
                   std::ranges::count(options.shaders, paths_[shader.container]) == 0;
    // A shader of another kind is read only for the sake of the error.
    bool isWanted = shader.stage ? !filled.contains(roleOf(*shader.stage)) : library_.exports().size() == 1;
    if (isWanted && !isTaken) chosen.shaders.push_back(RL_TRY(library_.shader(shader)));
  }
  return {};
}

}  // namespace rl::tool
