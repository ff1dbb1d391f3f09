#include "frontend/spirv/reader.h"

#include <llvm/IR/Verifier.h>

#include "frontend/spirv/capabilities.h"
#include "frontend/spirv/constants.h"
#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/functions.h"
#include "frontend/spirv/variables.h"
#include "frontend/spirv/workgroup_memory.h"
#include "ir/shader.h"

namespace rl::spirv {
namespace {

std::optional<Stage> stageOf(spv::ExecutionModel model) {
  switch (model) {
      // clang-format off
    case spv::ExecutionModel::GLCompute: return Stage::Compute;
    case spv::ExecutionModel::RayGenerationKHR: return Stage::RayGeneration;
    case spv::ExecutionModel::MissKHR: return Stage::Miss;
    case spv::ExecutionModel::ClosestHitKHR: return Stage::ClosestHit;
    case spv::ExecutionModel::AnyHitKHR: return Stage::AnyHit;
    case spv::ExecutionModel::IntersectionKHR: return Stage::Intersection;
    case spv::ExecutionModel::CallableKHR: return Stage::Callable;
    default: return std::nullopt;
      // clang-format on
  }
}

const EntryPoint& chooseEntryPoint(const Binary& binary, const Options& options) {
  const EntryPoint* chosen = nullptr;
  for (const EntryPoint& entry : binary.entryPoints) {
    if (!options.entryPoint.empty() && entry.name != options.entryPoint) continue;
    if (options.stage && stageOf(entry.model) != options.stage) continue;
    require(!chosen, "the module has several entry points that fit; choose one by name and stage");
    chosen = &entry;
  }
  require(chosen, "the module has no ", options.stage ? std::string(stageName(*options.stage)) + " " : "",
          "entry point", options.entryPoint.empty() ? "" : " named " + options.entryPoint);
  if (!stageOf(chosen->model)) refuse("execution model ", nameOf(chosen->model));
  return *chosen;
}

void setWorkgroupSize(Translator& t, auto extentOf) {
  uint64_t invocations = 1;
  for (auto [axis, extent] : llvm::enumerate(t.interface.workgroupSize)) {
    extent = extentOf(axis);
    invocations = std::min<uint64_t>(invocations * extent, UINT32_MAX);
  }
  require(invocations > 0 && invocations <= kMaxWorkgroupInvocations, "a workgroup must have 1 to ",
          kMaxWorkgroupInvocations, " invocations");
}

void applyExecutionMode(Translator& t, bool hasSize) {
  switch (auto mode = spv::ExecutionMode(t.word(2))) {
    case spv::ExecutionMode::LocalSize:
      if (!hasSize) setWorkgroupSize(t, [&](unsigned axis) { return t.word(3 + axis); });
      break;
    case spv::ExecutionMode::LocalSizeId:
      if (!hasSize) setWorkgroupSize(t, [&](unsigned axis) { return t.constant(3 + axis); });
      break;
    case spv::ExecutionMode::SubgroupUniformControlFlowKHR:
      break;
    default:
      refuse("execution mode ", nameOf(mode));
  }
}

// A constant that is the built-in WorkgroupSize overrides the execution modes.
bool takeWorkgroupSize(Translator& t) {
  if (t.interface.stage != Stage::Compute ||
      t.binary.decoration(t.word(2), spv::Decoration::BuiltIn) != uint32_t(spv::BuiltIn::WorkgroupSize))
    return false;
  Leaves size = t.leavesOf(2, t.b.getInt32Ty(), 3);
  setWorkgroupSize(t,
                   [&](unsigned axis) { return llvm::cast<llvm::ConstantInt>(size[axis])->getZExtValue(); });
  return true;
}

void readDeclarations(Translator& t, DebugLines& lines, const EntryPoint& entry, const Options& options) {
  // Float controls bear on constants, and the other modes depend on them.
  std::vector<const Instruction*> otherModes;
  for (const Instruction& instruction : t.binary.executionModes)
    t.visit(instruction, [&] {
      if (t.word(1) == entry.function && !applyFloatControl(t)) otherModes.push_back(&instruction);
    });
  bool hasSize = false;
  for (const Instruction& instruction : t.binary.declarations)
    t.visit(instruction, [&] {
      if (t.opcode() == Op::OpVariable) return declareVariable(t);
      if (lines.translate() || translateType(t)) return;
      if (!translateConstant(t, options.specialization)) refuse("outside a function, the instruction");
      require(isConstant(t.value(2)), "its value is not a constant");
      hasSize |= takeWorkgroupSize(t);
    });
  t.b.SetCurrentDebugLocation({});
  for (const Instruction* mode : otherModes) t.visit(*mode, [&] { applyExecutionMode(t, hasSize); });
}

void readCode(Translator& t, DebugLines& lines, const EntryPoint& entry) {
  llvm::BasicBlock* start = t.newBlock("start");
  t.b.SetInsertPoint(start);
  translateEntryPoint(t, lines, entry.function);
  t.b.CreateRetVoid();
  t.inPrologue([&] {
    finishWorkgroupMemory(t);
    t.b.CreateBr(start);
  });
}

llvm::Function& createFunction(llvm::Module& module, size_t parameters, const llvm::Twine& name) {
  llvm::LLVMContext& context = module.getContext();
  llvm::SmallVector<llvm::Type*> pointers(parameters, llvm::PointerType::getUnqual(context));
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), pointers, false);
  return *llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
}

// Moves the code to a function that has only the parameters that it uses.
llvm::Function& dropUnusedParameters(llvm::Function& draft) {
  constexpr const char* kAttributes[] = {ir::kHasPayload, ir::kHasCallableData, ir::kHasHitAttributes};
  auto isUsed = [](const llvm::Argument& parameter) { return !parameter.use_empty(); };
  llvm::Function& shader = createFunction(*draft.getParent(), llvm::count_if(draft.args(), isUsed), "");
  llvm::Argument* next = shader.arg_begin();
  for (llvm::Argument& parameter : llvm::make_filter_range(draft.args(), isUsed)) {
    shader.addFnAttr(kAttributes[parameter.getArgNo()]);
    shader.addDereferenceableParamAttr(next->getArgNo(), parameter.getDereferenceableBytes());
    parameter.replaceAllUsesWith(next++);
  }
  shader.takeName(&draft);
  shader.setSubprogram(draft.getSubprogram());
  shader.splice(shader.end(), &draft);
  draft.eraseFromParent();
  return shader;
}

// Operands are checked as they are read, but whether a definition dominates its uses is left to LLVM.
void verify(const llvm::Function& shader) {
  // Asking for LLVM's own words would take time quadratic in the number of faults.
  require(!llvm::verifyFunction(shader), "a value is used where its definition does not dominate");
}

ShaderInterface translate(std::span<const uint32_t> words, const Options& options, llvm::Module& module) {
  Binary binary(words);
  const EntryPoint& entry = chooseEntryPoint(binary, options);
  for (spv::Capability capability : binary.capabilities)
    if (!isSupported(capability)) refuse("capability ", nameOf(capability));
  Stage stage = *stageOf(entry.model);
  // The stage keeps the name apart from those of the shader library and of LLVM.
  llvm::Function& draft =
      createFunction(module, size_t(Parameter::Count), llvm::Twine(stageName(stage)) + "." + entry.name);
  Translator t(binary, stage, draft);
  DebugLines lines(t);
  readDeclarations(t, lines, entry, options);
  readCode(t, lines, entry);

  llvm::Function& shader = dropUnusedParameters(draft);
  verify(shader);
  shader.setDoesNotThrow();
  ir::setStage(shader, stage);
  if (stage == Stage::Compute) ir::setWorkgroupSize(shader, t.interface.workgroupSize);
  if (t.workgroup.size) ir::setNumber(shader, ir::kWorkgroupMemorySize, t.workgroup.size);
  if (t.floatControls.preserved & 32) shader.addFnAttr(ir::kKeepsDenormals);
  std::ranges::sort(t.interface.resources, {}, [](const Resource& resource) {
    return std::tie(resource.set, resource.binding, resource.name);
  });
  return t.interface;
}

}  // namespace

Result<ShaderInterface> read(std::span<const uint32_t> words, const Options& options, llvm::Module& into) {
  try {
    return translate(words, options, into);
  } catch (const Failure& failure) {
    return failure.error;
  }
}

}  // namespace rl::spirv
