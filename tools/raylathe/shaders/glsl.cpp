#include "shaders/glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <deque>

#include "builtin_include.h"
#include "checking.h"
#include "inspection.h"
#include "shaders/ascii_escapes.h"

namespace rl::tool {
namespace {

constexpr std::string_view kBuiltinName = "raylathe.glsl";
constexpr size_t kMaxIncludeDepth = 64;
constexpr size_t kMaxIncludes = 4096;
constexpr size_t kMaxShownLine = 200;
constexpr int kDefaultVersion = 460;

constexpr std::pair<std::string_view, EShLanguage> kStages[] = {
    {".comp", EShLangCompute},     {".rgen", EShLangRayGen},  {".rmiss", EShLangMiss},
    {".rchit", EShLangClosestHit}, {".rahit", EShLangAnyHit}, {".rint", EShLangIntersect},
    {".rcall", EShLangCallable},   {".vert", EShLangVertex},  {".frag", EShLangFragment}};

Result<EShLanguage> stageOf(const Path& path) {
  std::string extension = extensionOf(extensionOf(path) == ".glsl" ? path.stem() : path);
  std::string known;
  for (auto [name, stage] : kStages) {
    if (name == extension) return stage;
    known.append(" ").append(name);
  }
  return invalidInput(path.string(), " is not SPIR-V, and its name gives no GLSL stage; use one of", known,
                      ", or --scene for a model");
}

// Keeps the text of one shader's files for glslang.
class Sources : public glslang::TShader::Includer {
 public:
  struct File {
    Path path;
    std::string name;  // fit for a #line directive; this and the text are escaped to ASCII
    std::string text;
  };

  const File& add(const Path& path, std::string text) {
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    std::string name = path;
    std::ranges::replace_if(
        name, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '?');
    return files_.emplace_back(path, escapeToAscii(name), escapeToAscii(text));
  }

  // The line that a message of the form FILE:LINE: is about; empty if it names none.
  std::string lineFor(std::string_view message) const {
    for (const File& file : files_) {
      if (!message.starts_with(file.name + ":")) continue;
      size_t number = 0;
      std::from_chars(message.begin() + file.name.size() + 1, message.end(), number);
      std::istringstream lines(file.text);
      std::string line;
      while (number > 0 && std::getline(lines, line)) --number;
      line.erase(line.find_last_not_of(" \t\r") + 1).erase(0, line.find_first_not_of(" \t"));
      return number == 0 ? unescape(line).substr(0, kMaxShownLine) : "";
    }
    return "";
  }

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    if (depth > kMaxIncludeDepth || files_.size() > kMaxIncludes)
      return refuse("too many nested includes; does a file include itself?");
    // A #line directive may have renamed the file that includes.
    auto parent = std::ranges::find(files_, includer, &File::name);
    Path path = pathNamedIn((parent == files_.end() ? files_.front() : *parent).path, unescape(name));
    Result<std::string> text = readFile(path, kMaxShaderFileSize);
    if (!text)
      return name == kBuiltinName ? includeSystem(name, includer, depth) : refuse(text.error().message);
    if (const Status encoding = checkEncoding(path, *text); !encoding)
      return refuse(encoding.error().message);
    return accept(add(path, std::move(*text)));
  }

  IncludeResult* includeSystem(const char* name, const char*, size_t) override {
    if (name == kBuiltinName) return accept(add(name, kBuiltinInclude));
    // glslang also comes here after a local include has failed.
    return refuse(refusal_.empty() ? "only <raylathe.glsl> is built in; put other names in quotes"
                                   : refusal_);
  }

  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  static IncludeResult* accept(const File& file) {
    return new IncludeResult(file.name, file.text.data(), file.text.size(), nullptr);
  }

  IncludeResult* refuse(std::string reason) {
    refusal_ = std::move(reason);
    return new IncludeResult("", refusal_.data(), refusal_.size(), nullptr);
  }

  std::deque<File> files_;
  std::string refusal_;
};

// Leaves the errors of a log, as FILE:LINE: MESSAGE and the text of that line.
Error compileError(const Path& path, const Sources& sources, const char* log) {
  constexpr std::string_view kPrefix = "ERROR: ";
  std::string errors;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    bool summary = line.ends_with("No code generated.") || line.ends_with("compilation terminated ");
    if (!line.starts_with(kPrefix) || summary) continue;
    line.erase(0, kPrefix.size());
    errors.append("\n").append(unescape(line));
    if (const std::string text = sources.lineFor(line); !text.empty()) errors.append("\n    ").append(text);
  }
  return invalidInput(path.string(), " does not compile:", errors);
}

}  // namespace

Result<std::vector<uint32_t>> compileGlsl(const Path& path, std::string text) {
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
  EShLanguage stage = RL_TRY(stageOf(path));
  RL_TRY(checkEncoding(path, text));
  Sources sources;
  const Sources::File& file = sources.add(path, std::move(text));
  const char* content = file.text.data();
  const char* name = file.name.c_str();
  int length = file.text.size();

  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&content, &length, &name, 1);
  shader.setPreamble("#extension GL_GOOGLE_include_directive : enable\n");
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, EShMsgDefault, sources))
    return compileError(path, sources, shader.getInfoLog());

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) return compileError(path, sources, program.getInfoLog());
  std::vector<uint32_t> spirv;
  glslang::SpvOptions options;
  options.generateDebugInfo = isChecking() || inspectionWantsLines();
  program.getIntermediate(stage)->setSourceFile(name);
  glslang::GlslangToSpv(*program.getIntermediate(stage), spirv, &options);
  return unescapeStrings(spirv);
}

}  // namespace rl::tool
