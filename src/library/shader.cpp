#include <algorithm>

#include "library/root_layout.h"
#include "library/shader_state.h"
#include "runtime/settings.h"

namespace raylathe {
namespace {

constexpr uint32_t kListedArrayLength = 1 << 16;

const rl::ShaderSource* soleAnyHit(std::span<const Shader> shaders) {
  if (std::ranges::count(shaders, Stage::AnyHit, &Shader::stage) != 1) return nullptr;
  return &stateOf(*std::ranges::find(shaders, Stage::AnyHit, &Shader::stage)).source;
}

rl::Listing innerListing(Listing listing) {
  if (listing == Listing::Ir) return rl::Listing::Ir;
  return listing == Listing::Assembly ? rl::Listing::Assembly : rl::Listing::Statistics;
}

}  // namespace

const std::string& Shader::name() const { return stateOf(*this).name; }

Stage Shader::stage() const { return stateOf(*this).stage; }

const std::vector<Parameter>& Shader::parameters() const { return stateOf(*this).signature.parameters; }

bool Shader::declares(std::string_view name) const { return stateOf(*this).signature.names.contains(name); }

bool Shader::hasConstant(const std::variant<int64_t, std::string>& key) const {
  return stateOf(*this).constants.contains(key);
}

const std::string& Shader::warnings() const { return stateOf(*this).warnings; }

Result<std::vector<std::string>> listCode(std::span<const Shader> shaders, Listing listing,
                                          std::string_view target) {
  const rl::Target machine = RL_TRY(rl::targetNamed(target));
  const rl::PushMode pushMode = RL_TRY(rl::settingsFromEnvironment()).pushMode;
  std::vector<const Signature*> signatures;
  for (const Shader& shader : shaders) signatures.push_back(&stateOf(shader).signature);
  const RootLayout shared = RL_TRY(layOutRoot(signatures, kListedArrayLength));
  const rl::ShaderSource* anyHit = soleAnyHit(shaders);

  auto list = [&](const ShaderState& shader) -> Result<std::string> {
    rl::RootSignature root = shader.kernel ? rl::rootSignatureOf(*shader.kernel) : shared.signature;
    if (pushMode != rl::PushMode::Default) root.pushMode = pushMode;
    const rl::ShaderSource source =
        shader.kernel ? RL_TRY(rl::sourceOf(*shader.program, *shader.kernel)) : shader.source;
    return rl::listShader(machine, innerListing(listing), root, source,
                          shader.stage == Stage::Intersection ? anyHit : nullptr);
  };
  std::vector<std::string> texts;
  for (const Shader& shader : shaders) texts.push_back(RL_TRY(about(shader.name(), list(stateOf(shader)))));
  return texts;
}

}  // namespace raylathe
