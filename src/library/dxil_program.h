// What the DXIL shaders of a program share: a global root signature and a pipeline configuration.
#pragma once

#include "library/dxil_shader.h"

namespace raylathe {

// A shader of a program, and the least and the most data that its records have.
struct UsedShader {
  Shader shader;
  size_t leastData = SIZE_MAX, mostData = 0;

  void addRecord(size_t size) {
    leastData = std::min(leastData, size);
    mostData = std::max(mostData, size);
  }
};

class DxilProgram {
 public:
  // Empty if no shader is DXIL.
  static Result<std::optional<DxilProgram>> of(std::span<const UsedShader> shaders);

  Result<PlacedShader> place(const UsedShader& used) const;

  // Hands the arguments of root parameters to the registers that they cover, and views' counters to theirs.
  Result<Arguments> route(const Signature& signature, Arguments arguments) const;

  void configure(rl::Launch& launch) const;

 private:
  std::optional<GlobalRootSignature> global_;
  rl::dxil::RootMap map_;
  std::optional<PipelineConfig> config_;
};

}  // namespace raylathe
