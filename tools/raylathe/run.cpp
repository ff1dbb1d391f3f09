#include <chrono>
#include <cstdio>

#include "commands.h"
#include "job.h"

namespace rl::tool {
namespace {

Status checkOutputs(const RunOptions& options) {
  std::vector<Path> paths;
  if (options.output) {
    if (extensionOf(*options.output) != ".png")
      return invalidInput("the picture is a PNG, so ", *options.output, " must end in .png");
    paths.emplace_back(*options.output);
  }
  for (const auto& [name, given] : options.arguments)
    if (!given.output.empty()) paths.emplace_back(given.output);
  for (const Path& path : paths) RL_TRY(checkWritable(path));
  return checkDistinct(paths);
}

}  // namespace

// What is quick to check comes first, so that a mistake does not wait for a large scene.
Status run(const RunOptions& options) {
  auto start = std::chrono::steady_clock::now();
  RL_TRY(checkOutputs(options));
  raylathe::Device device = RL_TRY(raylathe::Device::open({.target = options.target}));
  ShaderSet shaders = RL_TRY(loadShaderSet(options));
  Job job(device, options, shaders, RL_TRY(matchParameters(shaders.all, options)));
  RL_TRY(job.prepare());
  RL_TRY(job.execute());

  std::vector<FileContent> files = RL_TRY(job.outputs());
  RL_TRY(writeFiles(files));
  std::string names;
  for (const FileContent& file : files) names.append(names.empty() ? "" : ", ").append(file.path);
  std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (!files.empty()) std::fprintf(stderr, "Wrote %s in %.1f s\n", names.c_str(), elapsed.count());
  return {};
}

}  // namespace rl::tool
