#include "runtime/shaders.h"

#include <llvm/IR/Module.h>

#include "cache/cache.h"
#include "cpu/codegen/compile.h"
#include "cuda/codegen/listing.h"
#include "frontend/spirv/ray_flags.h"
#include "frontend/spirv/reader.h"
#include "ir/shader.h"
#include "passes/ray_flags.h"
#include "support/serialise.h"

namespace rl {
namespace {

Result<ShaderInterface> readSpirv(const ShaderSource& source, llvm::Module& into) {
  return spirv::read(source.code, {source.entryPoint, source.stage, source.specialization}, into);
}

// Each compilation has a context of its own, so that any number can run at once.
class SourceModule {
 public:
  explicit SourceModule(bool keepsNames = false) { context_.setDiscardValueNames(!keepsNames); }

  Result<ShaderInterface> add(const ShaderSource& source) { return source.language->read(source, *module_); }

  Status add(const ShaderSource& source, const ShaderSource* anyHit) {
    Stage stage = RL_TRY(add(source)).stage;
    if (anyHit && (stage != Stage::Intersection || RL_TRY(add(*anyHit)).stage != Stage::AnyHit))
      return invalidInput(
          "a procedural hit group needs an intersection shader and at most an any-hit shader");
    if (auto flags = anyHit && anyHit->rayFlags ? anyHit->rayFlags : source.rayFlags)
      passes::foldIncomingFlags(*module_, *flags);
    return {};
  }

  llvm::Module& get() { return *module_; }

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_ = ir::createModule("shader", context_);
};

// `compile` gives the binary that the key stands for.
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

// A shader that cannot be read will fail again, with its name, when it is compiled.
passes::TracedFlags tracedFlagsOf(Device& device, const ShaderSource& source, CacheUse& use) {
  const cache::Key key = cache::keyOf(serialise(std::string_view("traced flags"), source));
  Result<std::string> bytes = findOrCompile(device, key, use, [&]() -> Result<std::string> {
    SourceModule module;
    RL_TRY(module.add(source));
    return serialise(RL_TRY(passes::findTracedFlags(module.get())));
  });
  passes::TracedFlags flags;
  return bytes && deserialise(*bytes, flags) ? flags : passes::TracedFlags{.vary = true};
}

// What is compiled together: one shader, or an intersection shader and an any-hit shader.
struct Unit {
  std::optional<uint32_t> shader, anyHit;
  auto operator<=>(const Unit&) const = default;
};

// In the order of ShaderGroup's members. Vulkan forbids a procedural group on triangles, but programs do
// that, and expect its any-hit shader to run.
std::array<Unit, 3> unitsOf(const GroupDescription& group) {
  return {
      {{group.main}, {group.anyHit}, group.intersection ? Unit{group.intersection, group.anyHit} : Unit{}}};
}

Result<std::shared_ptr<const CompiledShader>> compileUnit(Device& device, const RootSignature& root,
                                                          std::span<const ShaderSource> shaders, Unit unit,
                                                          CacheUse* use) {
  auto code =
      compileShader(device, root, shaders[*unit.shader], unit.anyHit ? &shaders[*unit.anyHit] : nullptr, use);
  if (code) return code;
  auto nameOf = [&](uint32_t index) {
    return shaders[index].name.empty() ? "shader " + std::to_string(index) : shaders[index].name;
  };
  return makeError(code.error().kind, nameOf(*unit.shader),
                   unit.anyHit ? " with " + nameOf(*unit.anyHit) : "", ": ", code.error().message);
}

}  // namespace

const Language kSpirv{"SPIR-V", readSpirv};

Result<ShaderInterface> reflect(const ShaderSource& source) { return SourceModule().add(source); }

Result<std::shared_ptr<const CompiledShader>> compileShader(Device& device, const RootSignature& root,
                                                            const ShaderSource& source,
                                                            const ShaderSource* anyHit, CacheUse* use) {
  RootSignature used = root;
  if (device.forcedPushMode != PushMode::Default) used.pushMode = device.forcedPushMode;
  const cache::Key key =
      cache::keyOf(serialise(device.compilerSettings(), used, source, std::span(anyHit, anyHit ? 1 : 0)));
  CacheUse usual;
  return device.load(RL_TRY(findOrCompile(device, key, use ? *use : usual, [&]() -> Result<std::string> {
    SourceModule module;
    RL_TRY(module.add(source, anyHit));
    return device.compile(module.get(), used);
  })));
}

void shareRayFlags(Device& device, std::span<ShaderSource> shaders, CacheUse* use) {
  auto asks = [](const ShaderSource& source) {
    return source.language == &kSpirv && spirv::mayReadRayFlags(source.code);
  };
  if (std::ranges::none_of(shaders, asks)) return;
  CacheUse usual;
  std::vector<passes::TracedFlags> traced(shaders.size());
  device.workers().forEach(shaders.size(), [&](size_t index) {
    traced[index] = tracedFlagsOf(device, shaders[index], use ? *use : usual);
  });
  passes::TracedFlags all;
  for (const passes::TracedFlags& own : traced) all.add(own);
  for (ShaderSource& source : shaders)
    if (!all.vary && asks(source)) source.rayFlags = all.first;
}

Result<std::vector<ShaderGroup>> compileGroups(Device& device, const RootSignature& root,
                                               std::span<const ShaderSource> shaders,
                                               std::span<const GroupDescription> groups, CacheUse* use) {
  std::map<Unit, Result<std::shared_ptr<const CompiledShader>>> compiled;
  std::vector<Unit> units;
  for (const GroupDescription& group : groups) {
    for (const Unit& unit : unitsOf(group)) {
      if (uint32_t last = std::max(unit.shader, unit.anyHit).value_or(0);
          unit.shader && last >= shaders.size())
        return invalidInput("a group names shader ", last, " of ", shaders.size());
      if (compiled.try_emplace(unit).second && unit.shader) units.push_back(unit);
    }
  }
  device.workers().forEach(units.size(), [&](size_t index) {
    compiled.at(units[index]) = compileUnit(device, root, shaders, units[index], use);
  });

  std::vector<ShaderGroup> result;
  for (const GroupDescription& group : groups) {
    const auto [main, anyHit, intersection] = unitsOf(group);
    ShaderGroup& code = result.emplace_back();
    code.main = RL_TRY(compiled.at(main));
    code.intersection = RL_TRY(compiled.at(intersection));
    code.anyHit = RL_TRY(compiled.at(anyHit));
  }
  return result;
}

Result<std::string> listShader(Target target, Listing listing, const RootSignature& root,
                               const ShaderSource& source, const ShaderSource* anyHit) {
  SourceModule module(true);
  RL_TRY(module.add(source, anyHit));
  if (target == Target::Ptx) {
    cuda::ShaderListing all = RL_TRY(cuda::listShader(module.get(), root));
    return listing == Listing::Assembly ? all.ptx : listing == Listing::Ir ? all.ir : all.statistics;
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  cpu::CompileOptions options{.machine = cpu::machineFor(target),
                              .report = listing == Listing::Statistics ? &stream : nullptr};
  RL_TRY(cpu::lowerToBatches(module.get(), root, options));
  if (listing == Listing::Assembly)
    return cpu::generateCode(module.get(), options.machine, cpu::CodeFormat::Assembly);
  if (listing == Listing::Ir) stream << module.get();
  return text;
}

}  // namespace rl
