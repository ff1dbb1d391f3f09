// Which subobjects go with each shader, by the rules of DirectX Raytracing.
#pragma once

#include "frontend/dxil/reader.h"

namespace rl::dxil {

struct Associated {
  std::optional<raylathe::GlobalRootSignature> global;
  std::optional<raylathe::LocalRootSignature> local;
  std::optional<raylathe::ShaderConfig> shaderConfig;
  std::optional<raylathe::PipelineConfig> pipelineConfig;
};

// Some containers, and what the caller adds to them.
class StateObject {
 public:
  struct Shader {
    const Container* container;
    const Export* entry;
  };

  static Result<StateObject> create(std::vector<Container> containers, raylathe::Subobjects given);

  const std::vector<Container>& containers() const { return containers_; }
  const std::vector<raylathe::HitGroupExport>& hitGroups() const { return hitGroups_; }

  // An empty name means the only one.
  Result<Shader> findShader(std::string_view name) const;
  // Null if there is none.
  const raylathe::HitGroupExport* findHitGroup(std::string_view name) const;

  // For each kind of subobject, the first of these that gives any decides:
  //   the caller's associations that name the shader or one of its hit groups
  //   the caller's defaults
  //   any container's associations that name them
  //   the defaults of the shader's container
  //   the only subobject of that container which none of its associations names
  Result<Associated> associatedWith(const Shader& shader) const;

 private:
  using Candidates = std::vector<raylathe::Subobject>;
  enum class Reach { Named, Default };

  std::vector<Shader> shadersNamed(std::string_view name) const;
  bool names(const raylathe::Association& association, const Export& entry) const;
  Status addCandidates(Candidates& candidates, std::span<const raylathe::Association> associations,
                       Reach reach, const Shader& shader) const;
  Result<const std::optional<raylathe::Subobject>*> findSubobject(const std::string& name,
                                                                  const Container* nearest) const;
  Status check(const raylathe::Association& association) const;

  std::vector<Container> containers_;
  std::vector<raylathe::Association> given_;
  std::vector<raylathe::HitGroupExport> hitGroups_;
  std::map<std::string, size_t, std::less<>> hitGroupIndices_;
};

}  // namespace rl::dxil
