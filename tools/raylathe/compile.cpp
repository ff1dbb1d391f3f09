#include <iostream>

#include "commands.h"
#include "shader_file.h"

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

Status print(const std::string& text) {
  if (!(std::cout << text << std::flush)) return invalidInput("cannot write to standard output");
  return {};
}

}  // namespace

Status compile(const CompileOptions& options) {
  if (!options.output.empty()) RL_TRY(checkWritable(options.output));
  std::vector<Shader> shaders;
  for (const std::string& path : options.shaders)
    for (const Shader& shader : RL_TRY(loadShaders(path, options.kernel))) shaders.push_back(shader);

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
