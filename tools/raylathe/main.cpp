// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <charconv>
#include <cstdio>
#include <new>
#include <set>

#include "commands.h"
#include "raylathe/image.h"

namespace rl::tool {

void report(const std::string& message) { std::fprintf(stderr, "raylathe: %s\n", message.c_str()); }

namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;
constexpr const char* kExecUsage =
    "name the program like this: raylathe exec [OPTION...] -- PROGRAM [ARGUMENT...]";
constexpr const char* kTargetHelp = "host, avx2, avx512, neon, scalar, or ptx for an NVIDIA GPU";

// Numbers above 0, joined by x or by commas. Empty if the text is anything else.
template <class T>
std::vector<T> sidesIn(std::string_view text) {
  std::vector<T> sides;
  for (const char* next = text.begin();;) {
    auto [end, error] = std::from_chars(next, text.end(), sides.emplace_back());
    if (error != std::errc() || sides.back() == 0) return {};
    if (end == text.end()) return sides;
    if (std::string_view("xX,").find(*end) == std::string_view::npos) return {};
    next = end + 1;
  }
}

Size parseSize(const std::string& text) {
  Sides sides = sidesIn<uint32_t>(text);
  if (sides.size() != 2 || std::ranges::max(sides) > raylathe::kMaxImageSide)
    throw CLI::ValidationError("--size", "'" + text + "' is not WIDTHxHEIGHT with each from 1 to " +
                                             std::to_string(raylathe::kMaxImageSide));
  return {sides[0], sides[1]};
}

void addGrid(CLI::App& command, const std::string& option, Sides& sides, const std::string& help) {
  auto parse = [option, &sides](const std::string& text) {
    sides = sidesIn<uint32_t>(text);
    if (sides.empty() || sides.size() > 3)
      throw CLI::ValidationError(option, "'" + text + "' is not X, XxY or XxYxZ with each above 0");
  };
  command.add_option_function<std::string>(option, parse, help)->type_name("XxYxZ");
}

// An option of the form NAME=TEXT. `take` returns false if the text is malformed.
void addNamed(CLI::App& command, RunOptions& options, const std::string& option, const std::string& form,
              const std::string& help, bool (*take)(ArgumentOptions&, const std::string&)) {
  auto parse = [=, &options](const std::vector<std::string>& words) {
    std::set<std::string> names;
    for (const std::string& word : words) {
      size_t equals = word.find('=');
      std::string name = word.substr(0, equals);
      ArgumentOptions& given = options.arguments[name];
      if (name.empty() || equals >= word.size() - 1 || !take(given, word.substr(equals + 1)))
        throw CLI::ValidationError(option, invalidInput("'", word, "' is not ", form).message);
      int sources = given.value.has_value() + !given.input.empty() + !given.shape.empty();
      if (!names.insert(name).second || sources > 1 || (given.value && !given.output.empty()))
        throw CLI::ValidationError(option,
                                   "'" + name + "' is given twice; only --out goes with --in or --shape");
    }
  };
  command.add_option_function<std::vector<std::string>>(option, parse, help)
      ->allow_extra_args(false)
      ->type_name(form);
}

void addArguments(CLI::App& command, RunOptions& options) {
  addNamed(command, options, "--arg", "NAME=VALUE",
           "Numbers joined by commas, or a built-in resource such as rlScene",
           [](ArgumentOptions& given, const std::string& text) { return (given.value = text).has_value(); });
  addNamed(command, options, "--in", "NAME=FILE", "Read a buffer from a .npy or raw file",
           [](ArgumentOptions& given, const std::string& text) { return !(given.input = text).empty(); });
  addNamed(command, options, "--out", "NAME=FILE", "Write a buffer to a .npy or raw file",
           [](ArgumentOptions& given, const std::string& text) { return !(given.output = text).empty(); });
  addNamed(command, options, "--shape", "NAME=AxB",
           "The elements of a buffer that starts as zeros. Default: one for each invocation",
           [](ArgumentOptions& given, const std::string& text) {
             return !(given.shape = sidesIn<uint64_t>(text)).empty();
           });
  addGrid(command, "--global", options.global, "The invocations to run. Default: one for each pixel");
  addGrid(command, "--local", options.local, "The size of a kernel's work-groups");
}

void addKernelOptions(CLI::App& command, KernelOptions& options) {
  const char* group = "OpenCL C";
  command.add_option("--kernel", options.kernel, "Which kernel, if there are several")
      ->type_name("NAME")
      ->group(group);
  command.add_option("-D", options.defines, "Define a macro")
      ->allow_extra_args(false)
      ->type_name("NAME[=VALUE]")
      ->group(group);
  command.add_option("-I", options.includeFolders, "Look for includes here too")
      ->allow_extra_args(false)
      ->type_name("FOLDER")
      ->group(group);
  command.add_option("--cl-std", options.version, "The language's version. Default: 3.0")
      ->transform(CLI::IsMember({"1.2", "2.0", "3.0"}))
      ->transform([](const std::string& name) { return name.starts_with("CL") ? name.substr(2) : name; })
      ->group(group);
}

CLI::App* addRun(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Run shaders or a kernel, and write a picture or buffers");
  command
      ->add_option("SHADER", options.shaders,
                   "A kernel, a compute shader, or the shaders of a ray-tracing pipeline")
      ->required()
      ->type_name("");
  command->add_option("--scene", options.scene, "glTF, OBJ or another format that Assimp reads")
      ->type_name("FILE");
  command
      ->add_option_function<std::string>(
          "--size", [&options](const std::string& text) { options.size = parseSize(text); },
          "Default: 800x600")
      ->type_name("WxH");
  command
      ->add_option_function<std::string>(
          "-o,--output", [&options](const std::string& path) { options.output = path; }, "Default: out.png")
      ->type_name("IMAGE");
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
  command->add_option("--spheres", options.spheres, "Add a box round each sphere: a centre and a radius")
      ->type_name("FILE");
  command->add_option("--aabbs", options.aabbs, "Add boxes: a lower and an upper corner each")
      ->type_name("FILE");
  command->add_option("--target", options.target, kTargetHelp)->type_name("T");
  addArguments(*command, options);
  addKernelOptions(*command, options.kernel);
  return command;
}

CLI::App* addCompile(CLI::App& app, CompileOptions& options) {
  CLI::App* command = app.add_subcommand("compile", "Show what shaders compile to");
  command->add_option("SHADER", options.shaders, "GLSL, SPIR-V or OpenCL C")->required()->type_name("");
  command->add_option("--target", options.target, kTargetHelp)->type_name("T");
  command->add_option("--emit", options.emit, "LLVM IR or assembly. Default: asm")
      ->check(CLI::IsMember({"ir", "asm"}));
  command->add_flag("--stats", options.statistics, "Continuations, frames, spills and query slots");
  command->add_option("-o,--output", options.output, "Default: standard output")->type_name("FILE");
  addKernelOptions(*command, options.kernel);
  return command;
}

void addExec(CLI::App& app, ExecOptions& options) {
  CLI::App* command = app.add_subcommand("exec", "Run a Vulkan program on this driver alone");
  command->footer(kExecUsage);
  command->add_option("--frames", options.frames, "End the program when it has presented this many frames")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("N");
  command->add_option("--capture", options.capture, "Save each presented frame in this folder, as PNG")
      ->type_name("DIR");
}

// CLI11 would split a word like [a,b], so a program and its arguments do not pass through it.
std::vector<std::string> takeProgram(int& argc, char** argv) {
  if (argc < 3 || argv[1] != std::string_view("exec")) return {};
  char** const end = argv + argc;
  const bool hasDashes = argv[2][0] == '-';
  char** const cut = hasDashes ? std::find(argv + 2, end, std::string_view("--")) : argv + 2;
  argc = cut - argv;
  return {hasDashes && cut != end ? cut + 1 : cut, end};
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
  ExecOptions execOptions{.command = takeProgram(argc, argv)};
  addExec(app, execOptions);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (runCommand->parsed()) return exitStatus(run(runOptions));
  if (compileCommand->parsed()) return exitStatus(compile(compileOptions));
  if (!execOptions.command.empty()) return exec(execOptions);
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
