// This is the only file that includes CLI11, which is slow to compile.
#include "command_line/parser.h"

#include <CLI/CLI.hpp>

#include <set>
#include <span>

#include "command_line/job_words.h"
#include "command_line/sizes.h"

namespace rl::tool {

namespace {

constexpr const char* kUsage =
    "the first word is run, compile, diff, info or exec; --help says what each does";
constexpr const char* kExecUsage =
    "name the program like this: raylathe exec [OPTION...] -- PROGRAM [ARGUMENT...]";
constexpr const char* kTargetHelp = "host, avx2, avx512, neon, scalar, or ptx for an NVIDIA GPU";

// An option whose text `parse` turns into the value.
template <class Value, class Parser>
CLI::Option* addParsed(CLI::App& command, const std::string& option, Value& value, Parser parse,
                       const std::string& help) {
  auto take = [option, &value, parse](const std::string& text) {
    auto parsed = parse(text);
    if (!parsed) throw CLI::ValidationError(option, parsed.error().message);
    value = std::move(*parsed);
  };
  return command.add_option_function<std::string>(option, take, help);
}

// The help lists the options that are added from now on under this heading.
void startGroup(CLI::App& command, const std::string& heading) { command.option_defaults()->group(heading); }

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
  startGroup(command, "Arguments");
  addNamed(command, options, "--arg", "NAME=VALUE",
           "Numbers joined by commas, or a built-in resource such as rlScene",
           [](ArgumentOptions& given, const std::string& text) { return (given.value = text).has_value(); });
  addNamed(command, options, "--in", "NAME=FILE", "Read a buffer or an image from a file",
           [](ArgumentOptions& given, const std::string& text) { return !(given.input = text).empty(); });
  addNamed(command, options, "--out", "NAME=FILE", "Write a buffer or an image to a file",
           [](ArgumentOptions& given, const std::string& text) { return !(given.output = text).empty(); });
  addNamed(
      command, options, "--shape", "NAME=AxB",
      "The elements of a buffer or an image that starts as zeros. Default: one for each invocation",
      [](ArgumentOptions& given, const std::string& text) { return !(given.shape = shapeIn(text)).empty(); });
  addNamed(command, options, "--texture", "NAME=WORDS",
           "Any of linear, nearest, repeat, mirror, clamp, border, raw and volume, joined by commas",
           [](ArgumentOptions& given, const std::string& text) { return !(given.texture = text).empty(); });
  addParsed(command, "--global", options.global, parseGrid,
            "The invocations to run. Default: one for each pixel")
      ->type_name("XxYxZ");
  addParsed(command, "--local", options.local, parseGrid, "The size of a kernel's work-groups")
      ->type_name("XxYxZ");
}

void addPictureOptions(CLI::App& command, RunOptions& options) {
  startGroup(command, "Picture");
  auto takeOutput = [&options](const std::string& path) { options.output = path; };  // even an empty one
  command
      .add_option_function<std::string>("-o,--output", takeOutput,
                                        "A .png, .exr or .npy file. Default: out.png")
      ->type_name("IMAGE");
  addParsed(command, "--size", options.size, parseSize, "Default: 800x600")->type_name("WxH");
  addParsed(command, "--region", options.region, parseRegion, "Render only this rectangle of the picture")
      ->type_name("WxH+X+Y");
  command.add_option("--samples", options.samples, "Launch this many times, and average the pictures")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->type_name("N");
  auto takeToneMap = [&options](const std::string& name) {
    options.toneMap = name == "filmic" ? ToneMap::Filmic : ToneMap::Clamp;
  };
  command
      .add_option_function<std::string>("--tonemap", takeToneMap,
                                        "How light brighter than white is shown. Default: clamp")
      ->check(CLI::IsMember({"clamp", "filmic"}));
}

void addSceneOptions(CLI::App& command, RunOptions& options) {
  startGroup(command, "Scene and pipeline");
  command.add_option("--scene", options.scene, "glTF, OBJ or another format that Assimp reads")
      ->type_name("FILE");
  command.add_option("--spheres", options.spheres, "Add a box round each sphere: a centre and a radius")
      ->type_name("FILE");
  command.add_option("--aabbs", options.aabbs, "Add boxes: a lower and an upper corner each")
      ->type_name("FILE");
  command.add_option("--boxes", options.boxes, "Replace the meshes of these materials by their bounds")
      ->allow_extra_args(false)
      ->type_name("PATTERN");
  command.add_option("--hit-group", options.hitGroups, "Hit shaders for the materials that match PATTERN")
      ->type_name("PATTERN SHADER");
  command
      .add_option("--stack-size", options.stackSize,
                  "The ray-tracing pipeline stack size, for callables that nest")
      ->check(CLI::Range(1u, UINT32_MAX).description(""))
      ->type_name("BYTES");
}

void addSourceOptions(CLI::App& command, SourceOptions& options) {
  startGroup(command, "Sources");
  command.add_option("-D", options.defines, "Define a macro")
      ->allow_extra_args(false)
      ->type_name("NAME[=VALUE]");
  command.add_option("-I", options.includeFolders, "Look for includes here too")
      ->allow_extra_args(false)
      ->type_name("FOLDER");
  auto takeConstants = [&options](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      const size_t equals = word.find('=');
      if (equals == word.npos) throw CLI::ValidationError("--constant", "'" + word + "' is not NAME=VALUE");
      options.constants[word.substr(0, equals)] = word.substr(equals + 1);
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--constant", takeConstants,
                                                     "Set a specialisation constant, by its name or ID")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  startGroup(command, "OpenCL C");
  command.add_option("--kernel", options.kernel, "Which kernel, if there are several")->type_name("NAME");
  command.add_option("--cl-std", options.version, "The language's version. Default: 3.0")
      ->transform(CLI::IsMember({"1.2", "2.0", "3.0"}))
      ->transform([](const std::string& name) { return name.starts_with("CL") ? name.substr(2) : name; });
}

void addDxilOptions(CLI::App& command, DxilOptions& options) {
  startGroup(command, "DXIL and HLSL");
  command.add_option("--entry", options.entries, "A shader or a hit group of a library. Default: all")
      ->allow_extra_args(false)
      ->type_name("NAME");
  command.add_option("--root-signature", options.rootSignature, "A container with the global root signature")
      ->type_name("FILE");
  command.add_option("--dxc", options.compilerFlags, "A further word for dxc, as in --dxc=-Zpr")
      ->allow_extra_args(false)
      ->type_name("WORD");
}

void addCheckOptions(CLI::App& command, CheckOptions& options) {
  startGroup(command, "Checking");
  command.add_flag("--check", options.checks, "Report faults in shaders, and fail if there are any");
  command.add_option("--check-json", options.reportFile, "Check, and write the reports to this file too")
      ->type_name("FILE");
  command.add_option("--step-limit", options.stepLimit, "Check, and end a shader after this many steps")
      ->check(CLI::Range(1u, UINT32_MAX).description(""))
      ->type_name("N");
}

void addInspectOptions(CLI::App& command, InspectOptions& options) {
  startGroup(command, "Looking inside");
  auto add = [&](const char* name, auto& value, const char* form, const char* help) {
    return command.add_option(name, value, help)->type_name(form);
  };
  CLI::Option* pixel = add("--pixel", options.pixel, "X,Y", "Print this invocation's tree of rays");
  add("--pixel-runs", options.runs, "FIRST-LAST", "Which of its runs. Default: the first")->needs(pixel);
  add("--pixel-json", options.json, "FILE", "Write the tree as JSON too")->needs(pixel);
  add("--pixel-obj", options.obj, "FILE", "Write the rays as OBJ lines")->needs(pixel);
  CLI::Option* profile =
      command.add_flag("--profile", options.profiles, "Time each shader, and map the cost of traversal");
  add("--heat-map", options.heatMap, "IMAGE", "Where that map goes. Default: heat.png")->needs(profile);
  add("--shuffle", options.shuffleSeed, "SEED", "Offer candidates in another order");
  command.add_flag("--debug", options.debugs, "Compile shaders for gdb");
  command.add_flag("--perf-map", options.writesPerfMap, "Name shaders to perf, in /tmp/perf-PID.map");
}

CLI::App* addRun(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Run shaders or a kernel, and write a picture or buffers");
  command
      ->add_option(
          "SHADER", options.shaders,
          "A kernel, a compute shader, or the shaders of a ray-tracing pipeline. Default: a path tracer")
      ->type_name("");
  command->add_option("--job", options.job, "Take further options from this TOML file")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
      ->type_name("FILE");
  command->add_flag("--watch", options.watches, "Run again whenever a shader is edited");
  command->add_option("--target", options.target, kTargetHelp)->type_name("T");
  addPictureOptions(*command, options);
  addSceneOptions(*command, options);
  addArguments(*command, options);
  addSourceOptions(*command, options.source);
  addDxilOptions(*command, options.dxil);
  addCheckOptions(*command, options.check);
  addInspectOptions(*command, options.inspect);
  return command;
}

CLI::App* addCompile(CLI::App& app, CompileOptions& options) {
  CLI::App* command = app.add_subcommand("compile", "Show what shaders compile to");
  command->add_option("SHADER", options.shaders, "GLSL, SPIR-V, HLSL, DXIL or OpenCL C")
      ->required()
      ->type_name("");
  command->add_option("--target", options.target, kTargetHelp)->type_name("T");
  command->add_option("--emit", options.emit, "LLVM IR or assembly. Default: asm")
      ->check(CLI::IsMember({"ir", "asm"}));
  command->add_flag("--stats", options.statistics, "Continuations, frames, spills and query slots");
  command->add_option("-o,--output", options.output, "Default: standard output")->type_name("FILE");
  addSourceOptions(*command, options.source);
  addDxilOptions(*command, options.dxil);
  return command;
}

CLI::App* addDiff(CLI::App& app, DiffOptions& options) {
  CLI::App* command = app.add_subcommand("diff", "Compare two pictures");
  command->footer("The exit status is 0 if they match, 1 if they differ, and 2 if they cannot be compared.");
  command->add_option("FIRST", options.first, "PNG, OpenEXR, .npy or JPEG")->required()->type_name("");
  command->add_option("SECOND", options.second)->required()->type_name("");
  command
      ->add_option("--threshold", options.threshold,
                   "By how much a channel may differ; white is 1. Default: 0")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("T");
  command
      ->add_option("--allow", options.allowedPercent,
                   "The share of pixels that may differ by more. Default: 0")
      ->check(CLI::Range(0.0, 100.0).description(""))
      ->type_name("PERCENT");
  command->add_option("-o,--output", options.output, "Draw the difference")->type_name("IMAGE");
  return command;
}

CLI::App* addExec(CLI::App& app, ExecOptions& options) {
  CLI::App* command = app.add_subcommand("exec", "Run a Vulkan program on this driver alone");
  command->footer(kExecUsage);
  command->add_option("--frames", options.frames, "End the program when it has presented this many frames")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("N");
  command->add_option("--capture", options.capture, "Save each presented frame in this folder, as PNG")
      ->type_name("DIR");
  addCheckOptions(*command, options.check);
  addInspectOptions(*command, options.inspect);
  return command;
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

std::optional<KnownOption> findOption(const CLI::App& run, const std::string& key) {
  if (key == "job" || key == "help" || key == "h") return std::nullopt;
  const std::string flag = key == "shaders" ? "" : (key.size() == 1 ? "-" : "--") + key;
  const CLI::Option* option = run.get_option_no_throw(flag.empty() ? "SHADER" : flag);
  if (!option) return std::nullopt;
  return KnownOption{flag, option->get_type_name(), option->get_items_expected_max() > 1, option->results()};
}

ExitStatus misused(const std::string& message) {
  report(message);
  return kBadUsage;
}

// Parses the command line again, after the job's words.
Command readJob(const CLI::App& given, std::span<char*> commandLine) {
  const std::string& path = given.get_option("--job")->results().back();
  Result<std::vector<std::string>> words = wordsOfJob(path, std::bind_front(findOption, std::cref(given)));
  if (!words) {
    report(words.error().message);
    return kFailure;
  }
  words->push_back("--job=" + path);  // ends the shaders of a hit group
  words->insert(words->end(), commandLine.begin(), commandLine.end());
  std::ranges::reverse(*words);  // as CLI11 wants them
  CLI::App app;
  RunOptions options;
  try {
    addRun(app, options)->parse(*words);
  } catch (const CLI::ParseError& error) {
    return misused(path + ": " + error.what());
  }
  return options;
}

}  // namespace

Command parseCommandLine(int argc, char** argv) {
  CLI::App app("Raylathe compiles ray-tracing shaders and runs them on the CPU or a GPU.", "raylathe");
  app.set_version_flag("--version", "raylathe " RAYLATHE_VERSION);
  app.require_subcommand(1);
  RunOptions runOptions;
  CompileOptions compileOptions;
  DiffOptions diffOptions;
  ExecOptions execOptions{.command = takeProgram(argc, argv)};
  const CLI::App* runCommand = addRun(app, runOptions);
  const CLI::App* compileCommand = addCompile(app, compileOptions);
  const CLI::App* diffCommand = addDiff(app, diffOptions);
  const CLI::App* infoCommand = app.add_subcommand("info", "Show the device, the targets and the cache");
  const CLI::App* execCommand = addExec(app, execOptions);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    const auto cause = CLI::ExitCodes(error.get_exit_code());
    if (cause == CLI::ExitCodes::RequiredError && app.get_subcommands().empty()) return misused(kUsage);
    if (cause == CLI::ExitCodes::ExtrasError && execCommand->parsed())
      return misused(std::string(error.what()) + "; " + kExecUsage);
    // An option may need another that only the job gives.
    if (cause != CLI::ExitCodes::RequiresError || !runCommand->count("--job"))
      return app.exit(error) == 0 ? kSuccess : kBadUsage;
  }
  if (runCommand->count("--job")) return readJob(*runCommand, std::span(argv, argc).subspan(2));
  if (runCommand->parsed()) return runOptions;
  if (compileCommand->parsed()) return compileOptions;
  if (diffCommand->parsed()) return diffOptions;
  if (infoCommand->parsed()) return InfoOptions();
  if (!execOptions.command.empty()) return execOptions;
  return misused(kExecUsage);
}

}  // namespace rl::tool
