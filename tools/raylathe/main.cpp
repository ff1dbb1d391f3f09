// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <cstdio>
#include <new>

#include "abi/image.h"
#include "commands.h"

namespace rl::tool {

void report(const std::string& message) { std::fprintf(stderr, "raylathe: %s\n", message.c_str()); }

namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;
constexpr const char* kExecUsage = "name the program like this: raylathe exec -- PROGRAM [ARGUMENT...]";
constexpr const char* kTargetHelp = "host, avx2, avx512, neon, scalar, or ptx for an NVIDIA GPU";

void parseSize(const std::string& text, RunOptions& options) {
  std::istringstream words(text);
  char times = 0;
  words >> options.width >> times >> options.height;
  auto fits = [](uint32_t side) { return side >= 1 && side <= abi::kMaxImageSide; };
  if (!words || !words.eof() || std::tolower(times) != 'x' || !fits(options.width) || !fits(options.height))
    throw CLI::ValidationError("--size", "'" + text + "' is not WIDTHxHEIGHT with each from 1 to " +
                                             std::to_string(abi::kMaxImageSide));
}

CLI::App* addRun(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Run shaders once for each pixel, and write a picture");
  command->add_option("SHADER", options.shaders, "A compute shader, or the shaders of a ray-tracing pipeline")
      ->required()
      ->type_name("");
  command->add_option("--scene", options.scene, "glTF, OBJ or another format that Assimp reads")
      ->type_name("FILE");
  command
      ->add_option_function<std::string>(
          "--size", [&options](const std::string& text) { parseSize(text, options); }, "Default: 800x600")
      ->type_name("WxH");
  command->add_option("-o,--output", options.output, "Default: out.png")->type_name("IMAGE");
  command->add_option("--samples", options.samples, "Launch this many times, and average the pictures")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->type_name("N");
  command
      ->add_option_function<std::string>(
          "--tonemap",
          [&options](const std::string& name) {
            options.toneMap = name == "filmic" ? ToneMap::Filmic : ToneMap::Clamp;
          },
          "How light brighter than white is shown. Default: clamp")
      ->check(CLI::IsMember({"clamp", "filmic"}));
  command->add_option("--hit-group", options.hitGroups, "Hit shaders for the materials that match PATTERN")
      ->type_name("PATTERN SHADER");
  command->add_option("--boxes", options.boxes, "Replace the meshes of these materials by their bounds")
      ->allow_extra_args(false)
      ->type_name("PATTERN");
  command->add_option("--target", options.target, kTargetHelp)->type_name("T");
  return command;
}

CLI::App* addCompile(CLI::App& app, CompileOptions& options) {
  CLI::App* command = app.add_subcommand("compile", "Show what shaders compile to");
  command->add_option("SHADER", options.shaders, "GLSL or SPIR-V")->required()->type_name("");
  command->add_option("--target", options.target, kTargetHelp)->type_name("T");
  command->add_option("--emit", options.emit, "LLVM IR or assembly. Default: asm")
      ->check(CLI::IsMember({"ir", "asm"}));
  command->add_flag("--stats", options.statistics, "Continuations, frames, spills and query slots");
  command->add_option("-o,--output", options.output, "Default: standard output")->type_name("FILE");
  return command;
}

int exitStatus(const Status& status) {
  if (status) return 0;
  report(status.error().message);
  return kFailure;
}

int runCommandLine(int argc, char** argv) {
  CLI::App app("Raylathe compiles ray-tracing shaders and runs them on the CPU or a GPU.", "raylathe");
  app.set_version_flag("--version", "raylathe " RAYLATHE_VERSION);
  app.require_subcommand(1);
  RunOptions runOptions;
  CompileOptions compileOptions;
  const CLI::App* runCommand = addRun(app, runOptions);
  const CLI::App* compileCommand = addCompile(app, compileOptions);
  app.add_subcommand("exec", "Run a Vulkan program on this driver alone")->footer(kExecUsage);

  // CLI11 would split a word like [a,b], so a program's arguments do not pass through it.
  std::vector<std::string> words(argv, argv + argc);
  if (argc > 2 && words[1] == "exec") {
    if (argc > 3 && words[2] == "--") return exec({words.begin() + 3, words.end()});
    if (!words[2].starts_with('-')) return exec({words.begin() + 2, words.end()});
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (runCommand->parsed()) return exitStatus(run(runOptions));
  if (compileCommand->parsed()) return exitStatus(compile(compileOptions));
  report(kExecUsage);
  return kBadUsage;
}

}  // namespace
}  // namespace rl::tool

int main(int argc, char** argv) {
  try {
    return rl::tool::runCommandLine(argc, argv);
  } catch (const std::bad_alloc&) {
    rl::tool::report("out of memory");
    return rl::tool::kFailure;
  }
}
