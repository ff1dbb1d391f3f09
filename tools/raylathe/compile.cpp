#include <algorithm>
#include <cstdio>
#include <set>

#include "commands.h"
#include "shaders/dxil_files.h"
#include "shaders/shader_file.h"
#include "shaders/source_files.h"

namespace rl::tool {
namespace {

using raylathe::Listing;
using raylathe::Shader;

Result<std::string> listAll(std::span<const Shader> shaders, const std::string& target, Listing listing) {
  std::vector<std::string> listings = RL_TRY(raylathe::listCode(shaders, listing, target));
  const char* assemblyComment = target == "ptx" ? "// " : "# ";
  const char* comment = listing == Listing::Ir ? "; " : listing == Listing::Assembly ? assemblyComment : "";
  std::string text;
  for (size_t i = 0; i < shaders.size(); ++i)
    text.append(i ? "\n" : "").append(comment).append(shaders[i].name()).append("\n").append(listings[i]);
  return text;
}

// Strikes from `unfound` the entries that the file has.
Result<std::vector<Shader>> loadDxil(const std::string& path, const CompileOptions& options,
                                     std::set<std::string>& unfound) {
  DxilFiles file = RL_TRY(DxilFiles::load({path}, options.source, options.dxil));
  if (options.dxil.entries.empty()) return RL_TRY(file.named(path)).shaders;
  std::vector<Shader> shaders;
  for (const std::string& name : options.dxil.entries) {
    if (!file.has(name) && options.shaders.size() > 1) continue;
    std::ranges::copy(RL_TRY(file.named(name)).allShaders(), std::back_inserter(shaders));
    unfound.erase(name);
  }
  return shaders;
}

Result<std::vector<Shader>> loadAll(const CompileOptions& options) {
  RL_TRY(checkDxilOptions(options.shaders, options.dxil));
  std::set<std::string> unfound(options.dxil.entries.begin(), options.dxil.entries.end());
  std::vector<Shader> shaders;
  for (const std::string& path : options.shaders)
    std::ranges::copy(
        RL_TRY(isDxil(path) ? loadDxil(path, options, unfound) : loadShaders(path, options.source)),
        std::back_inserter(shaders));
  if (!unfound.empty()) return invalidInput("no file has a shader or a hit group '", *unfound.begin(), "'");
  RL_TRY(checkConstants(shaders, options.source));
  return shaders;
}

Status print(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  return flushOutput();
}

}  // namespace

Status compile(const CompileOptions& options) {
  if (!options.output.empty()) {
    RL_TRY(checkWritable(options.output));
    RL_TRY(checkSpares(options.output, sourceFilesOf(options.shaders, options.source)));
    RL_TRY(checkSpares(options.output, {options.dxil.rootSignature}));
  }
  std::vector<Shader> shaders = RL_TRY(loadAll(options));

  std::string text;
  if (options.statistics) text = RL_TRY(listAll(shaders, options.target, Listing::Statistics));
  if (!options.statistics || !options.emit.empty()) {
    // Beside code, statistics go to standard output and leave the file fit for other tools.
    RL_TRY(print(text));
    text = RL_TRY(listAll(shaders, options.target, options.emit == "ir" ? Listing::Ir : Listing::Assembly));
  }
  return options.output.empty() ? print(text) : writeFiles({{options.output, std::move(text)}});
}

}  // namespace rl::tool
