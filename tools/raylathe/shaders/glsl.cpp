#include "shaders/glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <span>
#include <utility>

#include "builtin_include.h"
#include "checking.h"
#include "faults.h"
#include "inspection.h"
#include "shaders/ascii_escapes.h"

namespace rl::tool {
namespace {

constexpr std::string_view kBuiltinName = "raylathe.glsl";
constexpr size_t kMaxIncludeDepth = 64;
constexpr size_t kMaxIncludes = 4096;
constexpr const char* kEndless = "too many nested includes; does a file include itself?";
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
                      ", or .cl, .hlsl or .dxil for those languages, or --scene for a model");
}

// Keeps the text of one shader's files for glslang.
class Sources : public glslang::TShader::Includer {
 public:
  struct File {
    Path path;
    std::string name;  // fit for a #line directive; this and the text are escaped to ASCII
    std::string text;
  };

  explicit Sources(std::span<const std::string> folders) : folders_(folders) {}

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
    if (isTooMuch(depth)) return refuse(kEndless);
    // A #line directive may have renamed the file that includes.
    auto parent = std::ranges::find(files_, includer, &File::name);
    Path path = pathNamedIn((parent == files_.end() ? files_.front() : *parent).path, unescape(name));
    return include(path);
  }

  // glslang also comes here after a local include has failed.
  IncludeResult* includeSystem(const char* name, const char*, size_t depth) override {
    if (isTooMuch(depth)) return refuse(kEndless);
    const std::string localFailure = std::exchange(refusal_, {});
    std::error_code ignored;
    for (const std::string& folder : folders_)
      if (const Path path = pathNamedIn(Path(folder) / "", unescape(name));
          std::filesystem::exists(path, ignored))
        return include(path);
    if (name == kBuiltinName) return accept(add(name, kBuiltinInclude));
    return refuse(
        localFailure.empty()
            ? "only <raylathe.glsl> is built in; put other names in quotes, or give their folder with -I"
            : localFailure);
  }

  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  bool isTooMuch(size_t depth) const { return depth > kMaxIncludeDepth || files_.size() > kMaxIncludes; }

  IncludeResult* include(const Path& path) {
    Result<std::string> text = readFile(path, kMaxShaderFileSize);
    if (!text) return refuse(text.error().message);
    if (const Status encoding = checkEncoding(path, *text); !encoding)
      return refuse(encoding.error().message);
    return accept(add(path, std::move(*text)));
  }

  static IncludeResult* accept(const File& file) {
    return new IncludeResult(file.name, file.text.data(), file.text.size(), nullptr);
  }

  IncludeResult* refuse(std::string reason) {
    refusal_ = std::move(reason);
    return new IncludeResult("", refusal_.data(), refusal_.size(), nullptr);
  }

  std::span<const std::string> folders_;
  std::deque<File> files_;
  std::string refusal_;
};

std::string preambleFor(const std::vector<std::string>& defines) {
  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const std::string& define : defines) {
    const size_t equals = define.find('=');
    preamble.append("#undef ")
        .append(define, 0, define.find_first_of("(="))
        .append("\n");  // the last one wins
    preamble.append("#define ").append(define, 0, equals).append(" ");
    preamble.append(equals == define.npos ? "1" : escapeToAscii(define.substr(equals + 1))).append("\n");
  }
  return preamble;
}

// Leaves the errors of a log, as FILE:LINE: MESSAGE and the text of that line.
Error compileError(const Path& path, const Sources& sources, const char* log) {
  constexpr std::string_view kPrefix = "ERROR: ";
  std::string errors;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    bool summary = line.ends_with("No code generated.") || line.ends_with("compilation terminated ");
    if (line.starts_with(' ') && errors.ends_with(": "))
      errors.append(line, std::min(line.find_first_not_of(' '), line.size()));
    if (!line.starts_with(kPrefix) || summary) continue;
    line.erase(0, kPrefix.size());
    if (const size_t full = line.find("'' :  memory exhausted"); full != line.npos)  // the parser's own stack
      line.replace(full, line.npos, "statements or brackets nest too deeply for the GLSL compiler");
    errors.append("\n").append(unescape(line));
    if (const std::string text = sources.lineFor(line); !text.empty()) errors.append("\n    ").append(text);
  }
  return invalidInput(path.string(), " does not compile:", errors);
}

}  // namespace

Result<std::vector<uint32_t>> compileGlsl(const Path& path, std::string text, const SourceOptions& options) {
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
  EShLanguage stage = RL_TRY(stageOf(path));
  RL_TRY(checkEncoding(path, text));
  const FaultReport overflow(path.string() +
                             " does not compile: an expression is too long for the GLSL compiler");
  Sources sources(options.includeFolders);
  const Sources::File& file = sources.add(path, std::move(text));
  const char* content = file.text.data();
  const char* name = file.name.c_str();
  int length = file.text.size();

  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&content, &length, &name, 1);
  const std::string preamble = preambleFor(options.defines);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, EShMsgDefault, sources))
    return compileError(path, sources, shader.getInfoLog());

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) return compileError(path, sources, program.getInfoLog());
  std::vector<uint32_t> spirv;
  glslang::SpvOptions output;
  output.generateDebugInfo = isChecking() || inspectionWantsLines();
  program.getIntermediate(stage)->setSourceFile(name);
  glslang::GlslangToSpv(*program.getIntermediate(stage), spirv, &output);
  return unescapeStrings(spirv);
}

}  // namespace rl::tool
