#include "runtime/compilation.h"

namespace rl {

SourceModule::SourceModule(bool keepsNames) {
  ir::throwOnFailedAllocations();
  contents_ = std::make_unique<Contents>();
  contents_->context.setDiscardValueNames(!keepsNames);
}

Result<ShaderInterface> SourceModule::add(const ShaderSource& source) {
  constexpr size_t kMaxModuleSize = 64 << 20;
  const size_t size = source.code.size() * sizeof(uint32_t);
  if (size > kMaxModuleSize)
    return invalidInput("the shader's module has ", size, " bytes, and the limit is ", kMaxModuleSize);
  RL_TRY(ir::requireRoomToRead(size));
  return source.language->read(source, get());
}

Result<std::string> findOrCompile(Device& device, const cache::Key& key, CacheUse& use,
                                  llvm::function_ref<Result<std::string>()> compile) {
  std::optional<std::string> binary = use.own ? use.own->find(key) : std::nullopt;
  if (binary) return std::move(*binary);
  use.missedOwn = true;
  if (device.binaries) binary = device.binaries->find(key);
  if (!binary && !use.mayCompile) {
    use.wasRefused = true;
    return unsupported("the shader is in no cache");
  }
  if (!binary) {
    binary = RL_TRY(compile());
    if (device.binaries) device.binaries->store(key, *binary);
  }
  if (use.own) use.own->store(key, *binary);
  return std::move(*binary);
}

}  // namespace rl
