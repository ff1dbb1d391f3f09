#include <algorithm>

#include "library/root_layout.h"
#include "library/shader_state.h"

namespace raylathe {
namespace {

constexpr uint32_t kListedArrayLength = 1 << 16;

const rl::ShaderSource* soleAnyHit(std::span<const Shader> shaders) {
  if (std::ranges::count(shaders, Stage::AnyHit, &Shader::stage) != 1) return nullptr;
  return &stateOf(*std::ranges::find(shaders, Stage::AnyHit, &Shader::stage)).source;
}

Result<std::string> listKernel(const ShaderState& shader, rl::Target target, rl::Listing listing) {
  rl::ShaderSource source = RL_TRY(rl::sourceOf(*shader.program, *shader.kernel));
  return rl::listShader(target, listing, rl::rootSignatureOf(*shader.kernel), source);
}

}  // namespace

const std::string& Shader::name() const { return stateOf(*this).name; }

Stage Shader::stage() const { return stateOf(*this).stage; }

const std::vector<Parameter>& Shader::parameters() const { return stateOf(*this).signature.parameters; }

bool Shader::declares(std::string_view name) const { return stateOf(*this).signature.names.contains(name); }

const std::string& Shader::warnings() const { return stateOf(*this).warnings; }

Result<std::vector<std::string>> listCode(std::span<const Shader> shaders, Listing listing,
                                          std::string_view target) {
  rl::Target machine = RL_TRY(rl::targetNamed(target));
  rl::Listing kind = listing == Listing::Ir         ? rl::Listing::Ir
                     : listing == Listing::Assembly ? rl::Listing::Assembly
                                                    : rl::Listing::Statistics;
  std::vector<const Signature*> signatures;
  for (const Shader& shader : shaders) signatures.push_back(&stateOf(shader).signature);
  RootLayout root = RL_TRY(layOutRoot(signatures, kListedArrayLength));
  const rl::ShaderSource* anyHit = soleAnyHit(shaders);
  std::vector<std::string> texts;
  for (const Shader& shader : shaders) {
    const ShaderState& state = stateOf(shader);
    const rl::ShaderSource* fused = state.stage == Stage::Intersection ? anyHit : nullptr;
    texts.push_back(RL_TRY(about(
        state.name, state.kernel ? listKernel(state, machine, kind)
                                 : rl::listShader(machine, kind, root.signature, state.source, fused))));
  }
  return texts;
}

}  // namespace raylathe
