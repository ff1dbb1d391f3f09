#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "raylathe/argument.h"
#include "raylathe/parameter.h"
#include "raylathe/root_signature.h"

namespace raylathe {

// The last two can be read and listed, but only the Vulkan driver runs them.
enum class Stage {
  Compute,
  RayGeneration,
  Miss,
  ClosestHit,
  AnyHit,
  Intersection,
  Callable,
  Kernel,
  Vertex,
  Fragment
};

struct SpirvOptions {
  std::string name = {};            // for messages
  std::string entryPoint = {};      // empty for the only one
  std::optional<Stage> stage = {};  // tells entry points of one name apart
  std::map<std::variant<int64_t, std::string>, Number> constants = {};  // to specialise, by ID or by name
};

struct DxilOptions {
  std::string name = {};                            // for messages
  std::string entryPoint = {};                      // empty for the only one
  std::optional<RootSignature> rootSignature = {};  // the global one, in place of the container's
};

struct OpenClOptions {
  std::string path = "kernel.cl";         // for messages; quoted includes are sought beside it
  std::string kernel = {};                // empty for the only one
  std::string version = "3.0";            // or 1.2 or 2.0
  std::vector<std::string> defines = {};  // NAME or NAME=VALUE
  std::vector<std::string> includeFolders = {};
};

// One entry point or kernel, which has been read and checked. It belongs to no device.
class RAYLATHE_API Shader : public Handle<const struct ShaderState> {
 public:
  using Handle::Handle;

  static Result<Shader> fromSpirv(std::span<const uint32_t> words, const SpirvOptions& options = {});
  // The content of a .spv file.
  static Result<Shader> fromSpirv(std::string_view bytes, const SpirvOptions& options = {});

  // Takes a container as DXC writes it. DxilLibrary gives many shaders of one, and takes more subobjects.
  static Result<Shader> fromDxil(std::string_view bytes, const DxilOptions& options = {});

  // Runs clang. The error holds its diagnostics.
  static Result<Shader> fromOpenCl(std::string_view text, const OpenClOptions& options = {});
  // Every kernel of the text, unless the options name one.
  static Result<std::vector<Shader>> allFromOpenCl(std::string_view text, const OpenClOptions& options = {});

  const std::string& name() const;
  Stage stage() const;
  // A kernel's parameters, or the resources and push constants that a shader's code uses.
  const std::vector<Parameter>& parameters() const;
  // Whether the name is a parameter's, or that of something which the source declares and does not use.
  bool declares(std::string_view name) const;
  // Whether a specialisation constant of SPIR-V has that name, or that ID.
  bool hasConstant(const std::variant<int64_t, std::string>& key) const;
  // The compiler's, or empty.
  const std::string& warnings() const;
};

enum class Listing { Ir, Assembly, Statistics };

// What each shader compiles to, for a target that this machine need not be able to run. If just one is an
// any-hit shader, it is fused into each intersection shader. The text is for people, and may change.
RAYLATHE_API Result<std::vector<std::string>> listCode(std::span<const Shader> shaders, Listing listing,
                                                       std::string_view target = "host");

}  // namespace raylathe
