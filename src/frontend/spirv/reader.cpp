#include "frontend/spirv/reader.h"

#include <llvm/IR/Verifier.h>

#include "frontend/spirv/capabilities.h"
#include "frontend/spirv/constants.h"
#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/functions.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/stage_variables.h"
#include "frontend/spirv/variables.h"
#include "frontend/spirv/workgroup_memory.h"
#include "ir/checks.h"
#include "ir/shader.h"

namespace rl::spirv {
namespace {

std::optional<Stage> stageOf(spv::ExecutionModel model) {
  switch (model) {
      // clang-format off
    case spv::ExecutionModel::Vertex: return Stage::Vertex;
    case spv::ExecutionModel::Fragment: return Stage::Fragment;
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
  for (auto [axis, extent] : llvm::enumerate(t.interface.workgroupSize)) extent = extentOf(axis);
  requireWorkgroupSize(t.interface.workgroupSize);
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
      if (!applyFragmentMode(t)) refuse("execution mode ", nameOf(mode));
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

// Whether a product is fused with a sum depends on its other uses, in which two shaders may differ.
void forbidContraction(llvm::Function& shader) {
  for (llvm::Instruction& instruction : llvm::instructions(shader))
    if (llvm::isa<llvm::FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
}

void readCode(Translator& t, DebugLines& lines, const EntryPoint& entry) {
  llvm::BasicBlock* start = t.newBlock("start");
  t.b.SetInsertPoint(start);
  translateEntryPoint(t, lines, entry.function);
  for (Id variable : entry.interface) noteListed(t, variable);
  writeOutputs(t);
  t.b.CreateRetVoid();
  t.inPrologue([&] {
    finishWorkgroupMemory(t);
    t.b.CreateBr(start);
  });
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
  llvm::Function& draft = createDraft(module, stage, entry.name);
  Translator t(binary, stage, draft);
  DebugLines lines(t);
  readDeclarations(t, lines, entry, options);
  readCode(t, lines, entry);

  llvm::Function& shader = finishDraft(draft, t.interface);
  verify(shader);
  for (std::string_view flag : t.stage.flags) shader.addFnAttr(flag);
  if (!t.payloadType.empty()) shader.addFnAttr(ir::kPayloadType, t.payloadType);
  if (ir::wantsChecks(module)) shader.addFnAttr(ir::kQueryRules, "vulkan");
  if (t.stage.hasInvariant) forbidContraction(shader);
  if (t.workgroup.size) ir::setNumber(shader, ir::kWorkgroupMemorySize, t.workgroup.size);
  if (t.floatControls.preserved & 32) shader.addFnAttr(ir::kKeepsDenormals);
  std::ranges::sort(t.interface.resources, {}, [](const Resource& resource) {
    return std::tie(resource.set, resource.binding, resource.name);
  });
  return t.interface;
}

}  // namespace

Result<ShaderInterface> read(std::span<const uint32_t> words, const Options& options, llvm::Module& into) {
  return attempt([&] { return translate(words, options, into); });
}

}  // namespace rl::spirv
