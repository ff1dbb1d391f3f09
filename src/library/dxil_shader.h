// A DXIL shader, and where root signatures place its resources.
#pragma once

#include "frontend/dxil/subobjects.h"
#include "library/shader_state.h"

namespace raylathe {

struct DxilShader {
  std::shared_ptr<const rl::dxil::Container> container;
  std::string entryPoint;
  rl::dxil::ShaderNeeds needs;
  rl::dxil::Associated associated;
};

struct PlacedShader {
  rl::ShaderSource source;
  Signature signature;
  uint32_t recordSize = 0;  // up to the end of the last local root argument that it reads
};

enum class LocalArguments { FromLaunch, FromRecord };

// Without `global`, what the local root signature does not cover is bound as if tables covered it.
Result<PlacedShader> place(const DxilShader& shader, const std::string& name, const RootSignature* global,
                           LocalArguments localArguments);

}  // namespace raylathe
