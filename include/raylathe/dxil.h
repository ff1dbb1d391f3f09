// Libraries of DXIL ray-tracing shaders, with the subobjects that complete them.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "raylathe/program.h"
#include "raylathe/root_signature.h"

namespace raylathe {

struct GlobalRootSignature {
  RootSignature signature;

  bool operator==(const GlobalRootSignature&) const = default;
};

struct LocalRootSignature {
  RootSignature signature;

  bool operator==(const LocalRootSignature&) const = default;
};

// In bytes. A shader that needs more is refused.
struct ShaderConfig {
  uint32_t maxPayloadSize = 0;
  uint32_t maxAttributeSize = 0;

  bool operator==(const ShaderConfig&) const = default;
};

struct PipelineConfig {
  uint32_t maxRecursionDepth = 1;
  bool skipsTriangles = false;
  bool skipsBoxes = false;

  bool operator==(const PipelineConfig&) const = default;
};

using Subobject = std::variant<GlobalRootSignature, LocalRootSignature, ShaderConfig, PipelineConfig>;

struct Association {
  std::variant<Subobject, std::string> subobject;  // or the name of one in a container
  std::vector<std::string> exports = {};           // shaders and hit groups; empty for a default
};

// Names of shaders, of which any may be empty.
struct HitGroupExport {
  std::string name;
  std::string closestHit = {};
  std::string anyHit = {};
  std::string intersection = {};

  bool operator==(const HitGroupExport&) const = default;
};

// What the caller adds to the containers' subobjects. Its associations, even the defaults, override theirs.
struct Subobjects {
  std::vector<HitGroupExport> hitGroups = {};
  std::vector<Association> associations = {};
};

struct DxilContainer {
  std::string_view bytes;
  std::string name = {};  // for messages
};

// The exports of some containers. It belongs to no device. A shader goes by its plain or its mangled name.
class RAYLATHE_API DxilLibrary : public Handle<const struct DxilLibraryState> {
 public:
  using Handle::Handle;

  struct Export {
    std::string name;
    std::string mangledName;
    std::optional<Stage> stage;  // empty for a kind of shader that cannot run here
    size_t container = 0;
  };

  static Result<DxilLibrary> read(const std::vector<DxilContainer>& containers,
                                  const Subobjects& subobjects = {});

  // In the order of the containers, and of the functions in each.
  const std::vector<Export>& exports() const;
  // The containers', and then the caller's.
  const std::vector<HitGroupExport>& hitGroups() const;

  // Reads and checks a shader when it is first asked for. An empty name means the only one.
  Result<Shader> shader(std::string_view name = {}) const;
  Result<Shader> shader(const Export& one) const;  // for shaders that share a name
  Result<HitGroup> hitGroup(std::string_view name, Bytes data = {}) const;
  // Of a shader or a hit group; an empty one if it has none.
  Result<RootSignature> localRootSignature(std::string_view name) const;
};

}  // namespace raylathe
