#include "runtime/shaders.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "cpu/codegen/compile.h"
#include "cuda/codegen/listing.h"
#include "debug/session.h"
#include "frontend/spirv/ray_flags.h"
#include "frontend/spirv/reader.h"
#include "ir/checks.h"
#include "ir/inspection.h"
#include "passes/ray_flags.h"
#include "runtime/callees.h"
#include "runtime/compilation.h"

namespace rl {
namespace {

Result<ShaderInterface> readSpirv(const ShaderSource& source, llvm::Module& into) {
  return spirv::read(source.code, {source.entryPoint, source.stage, source.specialization}, into);
}

// Without a file's name, a hash tells shaders apart.
void nameLastShader(llvm::Module& module, const ShaderSource& source) {
  llvm::Function& shader = *ir::shadersOf(module).back();
  const llvm::DISubprogram* described = shader.getSubprogram();
  llvm::StringRef path = source.name.empty() && described ? described->getFilename() : source.name;
  std::string name = llvm::sys::path::filename(path).str();
  if (name.empty()) name = llvm::utohexstr(uint32_t(llvm::xxh3_64bits(serialise(source.code))), true, 8);
  // Other languages name a shader after its entry point already.
  if (source.language == &kSpirv && !source.entryPoint.empty() && source.entryPoint != "main" &&
      source.entryPoint != name)
    name += ":" + source.entryPoint;
  shader.addFnAttr(ir::kName, name);
}

void askForInspection(llvm::Module& module, const InspectSettings& settings) {
  if (settings.pixel) ir::askForRayLog(module);
  if (settings.servesDebugger) ir::askForDebugger(module, settings.pixel);
}

// The first source is the shader, and the others are its any-hit shader or its callees.
Status addTogether(SourceModule& module, std::span<const ShaderSource> sources) {
  std::vector<Stage> stages;
  for (const ShaderSource& source : sources) {
    stages.push_back(RL_TRY(module.add(source)).stage);
    nameLastShader(module.get(), source);
  }
  if (stages.size() > 1 && std::ranges::any_of(stages, judgesCandidates) &&
      stages != std::vector{Stage::Intersection, Stage::AnyHit})
    return invalidInput("a procedural hit group needs an intersection shader and at most an any-hit shader");
  for (const ShaderSource& source : sources)
    if (source.rayFlags) passes::foldIncomingFlags(module.get(), *source.rayFlags);
  return {};
}

std::vector<ShaderSource> together(const ShaderSource& source, const ShaderSource* anyHit) {
  return anyHit ? std::vector{source, *anyHit} : std::vector{source};
}

Result<std::shared_ptr<const CompiledShader>> compileTogether(Device& device, const RootSignature& root,
                                                              std::span<const ShaderSource> sources,
                                                              CacheUse& use) {
  RootSignature used = root;
  if (device.forcedPushMode != PushMode::Default) used.pushMode = device.forcedPushMode;
  const cache::Key key = cache::keyOf(serialise(device.compilerSettings(), used, sources));
  return device.load(RL_TRY(findOrCompile(device, key, use, [&]() -> Result<std::string> {
    SourceModule module;
    if (debug::checkingOf(device)) ir::askForChecks(module.get(), llvm::xxh3_64bits(serialise(sources)));
    if (device.debugging) askForInspection(module.get(), device.debugging->settings().inspect);
    RL_TRY(addTogether(module, sources));
    return device.compile(module.get(), used);
  })));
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
                                                          std::span<const uint32_t> callees, CacheUse& use) {
  std::vector sources = together(shaders[*unit.shader], unit.anyHit ? &shaders[*unit.anyHit] : nullptr);
  for (uint32_t callee : callees) sources.push_back(shaders[callee]);
  auto code = compileTogether(device, root, sources, use);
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
  CacheUse usual;
  return compileTogether(device, root, together(source, anyHit), use ? *use : usual);
}

void shareRayFlags(Device& device, std::span<ShaderSource> shaders, CacheUse* use) {
  auto asks = [](const ShaderSource& source) {
    return source.language == &kSpirv && spirv::mayReadRayFlags(source.code);
  };
  if (std::ranges::none_of(shaders, asks)) return;
  CacheUse usual;
  std::vector<passes::TracedFlags> traced(shaders.size());
  device.workers().forEach(shaders.size(), [&](size_t index) {
    traced[index] =
        factOf(device, shaders[index], use ? *use : usual, "traced flags", passes::findTracedFlags)
            .value_or(passes::TracedFlags{.vary = true});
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
  CacheUse usual;
  const auto callees = chooseCallees(device, shaders, groups, use ? *use : usual);
  device.workers().forEach(units.size(), [&](size_t index) {
    const Unit unit = units[index];
    compiled.at(unit) = compileUnit(device, root, shaders, unit, callees[*unit.shader], use ? *use : usual);
  });

  std::vector<ShaderGroup> result;
  for (const GroupDescription& group : groups) {
    const auto [main, anyHit, intersection] = unitsOf(group);
    ShaderGroup& code = result.emplace_back();
    // A callee's fault is told under its own name.
    if (group.main)
      for (uint32_t callee : callees[*group.main]) code.callees.push_back(RL_TRY(compiled.at({callee})));
    code.main = RL_TRY(compiled.at(main));
    code.intersection = RL_TRY(compiled.at(intersection));
    code.anyHit = RL_TRY(compiled.at(anyHit));
  }
  return result;
}

Result<std::string> listShader(Target target, Listing listing, const RootSignature& root,
                               const ShaderSource& source, const ShaderSource* anyHit) {
  SourceModule module(true);
  RL_TRY(addTogether(module, together(source, anyHit)));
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
