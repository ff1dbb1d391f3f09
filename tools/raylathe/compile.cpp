#include <algorithm>
#include <iostream>

#include "commands.h"
#include "root_layout.h"
#include "shader_file.h"

namespace rl::tool {
namespace {

constexpr uint32_t kUnsizedArrayCount = 1 << 16;

// The any-hit shader that `run` would fuse into each intersection shader.
std::optional<ShaderSource> soleAnyHit(std::span<const ShaderFile> shaders) {
  auto isAnyHit = [](const ShaderFile& shader) { return shader.interface.stage == Stage::AnyHit; };
  if (std::ranges::count_if(shaders, isAnyHit) != 1) return std::nullopt;
  return std::ranges::find_if(shaders, isAnyHit)->source();
}

Result<std::string> listAll(std::span<const ShaderFile> shaders, Target target, Listing listing) {
  RootLayout root = RL_TRY(layOutRoot(shaders, kUnsizedArrayCount));
  std::optional<ShaderSource> anyHit = soleAnyHit(shaders);
  const char* assemblyComment = target == Target::Ptx ? "// " : "# ";
  const char* comment = listing == Listing::Ir ? "; " : listing == Listing::Assembly ? assemblyComment : "";
  std::string text;
  for (const ShaderFile& shader : shaders) {
    const ShaderSource* fused = anyHit && shader.interface.stage == Stage::Intersection ? &*anyHit : nullptr;
    if (!text.empty()) text += '\n';
    text.append(comment).append(shader.path.string()).append("\n");
    text +=
        RL_TRY(aboutFile(shader.path, listShader(target, listing, root.signature, shader.source(), fused)));
  }
  return text;
}

Status print(const std::string& text) {
  if (!(std::cout << text << std::flush)) return invalidInput("cannot write to standard output");
  return {};
}

}  // namespace

Status compile(const CompileOptions& options) {
  Target target = RL_TRY(targetNamed(options.target));
  if (!options.output.empty()) RL_TRY(checkWritable(options.output));
  std::vector<ShaderFile> shaders;
  shaders.reserve(options.shaders.size());
  for (const std::string& path : options.shaders) shaders.push_back(RL_TRY(loadShader(path)));

  std::string text;
  if (options.statistics) text = RL_TRY(listAll(shaders, target, Listing::Statistics));
  if (!options.statistics || !options.emit.empty()) {
    // Beside code, statistics go to standard output and leave the file fit for other tools.
    RL_TRY(print(text));
    text = RL_TRY(listAll(shaders, target, options.emit == "ir" ? Listing::Ir : Listing::Assembly));
  }
  return options.output.empty() ? print(text) : writeFile(options.output, text);
}

}  // namespace rl::tool
