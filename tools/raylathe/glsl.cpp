#include "glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <deque>

#include "builtin_include.h"

namespace rl::tool {
namespace {

constexpr std::string_view kBuiltinName = "raylathe.glsl";
constexpr size_t kMaxIncludeDepth = 64;
constexpr size_t kMaxIncludes = 4096;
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
  return invalidInput(path.string(), " is not SPIR-V, and its name gives no GLSL stage; use one of", known);
}

// Keeps the text of one shader's files for glslang.
class Sources : public glslang::TShader::Includer {
 public:
  struct File {
    Path path;
    std::string name;  // fit for a #line directive
    std::string text;
  };

  const File& add(const Path& path, std::string text) {
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    std::string name = path;
    std::ranges::replace_if(
        name, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '?');
    return files_.emplace_back(path, std::move(name), std::move(text));
  }

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    if (depth > kMaxIncludeDepth || files_.size() > kMaxIncludes)
      return refuse("too many nested includes; does a file include itself?");
    // A #line directive may have renamed the file that includes.
    auto parent = std::ranges::find(files_, includer, &File::name);
    Path path = pathNamedIn((parent == files_.end() ? files_.front() : *parent).path, name);
    Result<std::string> text = readFile(path, kMaxShaderFileSize);
    if (text) return accept(add(path, std::move(*text)));
    return name == kBuiltinName ? includeSystem(name, includer, depth) : refuse(text.error().message);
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

// Leaves the errors of a log, as FILE:LINE: MESSAGE.
Error compileError(const Path& path, const char* log) {
  constexpr std::string_view kPrefix = "ERROR: ";
  std::string errors;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    bool summary = line.ends_with("No code generated.") || line.ends_with("compilation terminated ");
    if (line.starts_with(kPrefix) && !summary) errors.append("\n").append(line, kPrefix.size());
  }
  return invalidInput(path.string(), " does not compile:", errors);
}

}  // namespace

Result<std::vector<uint32_t>> compileGlsl(const Path& path, std::string text) {
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
  EShLanguage stage = RL_TRY(stageOf(path));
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
    return compileError(path, shader.getInfoLog());

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) return compileError(path, program.getInfoLog());
  std::vector<uint32_t> spirv;
  glslang::GlslangToSpv(*program.getIntermediate(stage), spirv);
  return spirv;
}

}  // namespace rl::tool
