#include "ir/lint.h"

#include <llvm/ADT/StringExtras.h>

#include "abi/dispatch.h"
#include "abi/graphics.h"
#include "ir/pushed.h"
#include "ir/shader.h"
#include "ir/stage_inputs.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::ir {
namespace {

template <class... Parts>
Status require(bool holds, const Function& function, const Parts&... parts) {
  if (holds) return {};
  return invalidInput(std::string_view(function.getName()), ": ", parts...);
}

std::string_view nameOf(Op op) { return infoOf(op).name; }

// --- Declarations.

Type* overloadOf(Op op, FunctionType* type) {
  StringRef signature = infoOf(op).signature;
  if (signature.starts_with("t")) return type->getReturnType();
  size_t operand = signature.drop_front(2).find('t');
  return operand < type->getNumParams() ? type->getParamType(operand) : Type::getInt32Ty(type->getContext());
}

Status lintDeclaration(const Function& declaration) {
  std::optional<Op> op = opOf(declaration);
  RL_TRY(require(op.has_value(), declaration, "unknown operation"));
  FunctionType* type = declaration.getFunctionType();
  Type* overload = overloadOf(*op, type);
  RL_TRY(require(overload->isSingleValueType() && type == typeOf(*op, declaration.getContext(), overload),
                 declaration, "the type must follow the signature ",
                 std::string_view(infoOf(*op).signature)));
  std::string name = mangledName(*op, overload);
  RL_TRY(require(declaration.getName() == name, declaration, "with this type the name must be ", name));
  return require(!declaration.hasAddressTaken(), declaration,
                 "an operation can only be called, with its own type");
}

// --- Operands.

unsigned componentsOf(Builtin builtin) { return builtin <= Builtin::LocalId ? 3 : 1; }

const char* faultOfRayValue(RayValue value, RayValue last, unsigned component, const Type* type) {
  if (value > last) return "an unknown ray value";
  if (component >= componentsOf(value)) return "a component out of range";
  bool isTyped = value < RayValue::Flags ? type->isFloatTy() : type->isIntegerTy(32);
  return isTyped ? nullptr : "the wrong type for its ray value";
}

const char* faultOfScan(const SubgroupScanOp& scan) {
  ScanOperator scanOperator = scan.scanOperator();
  if (scanOperator > ScanOperator::Xor || scan.kind() > ScanKind::Exclusive)
    return "an unknown operator or kind";
  if (scan.clusterSize() && !isPowerOf2_32(scan.clusterSize()))
    return "a cluster size that is no power of two";
  bool needsFloat = scanOperator == ScanOperator::FMin || scanOperator == ScanOperator::FMax;
  bool isTyped = scan.getType()->isFPOrFPVectorTy() ? needsFloat || scanOperator <= ScanOperator::Multiply
                                                    : !needsFloat && scan.getType()->isIntOrIntVectorTy();
  return isTyped ? nullptr : "the wrong type for its operator";
}

// What is wrong with the call's constants, or null.
const char* faultOfConstants(const CallInst& call) {
  if (const auto* builtin = dyn_cast<BuiltinOp>(&call)) {
    if (builtin->builtin() > Builtin::SubgroupCount) return "an unknown built-in";
    if (builtin->component() >= componentsOf(builtin->builtin())) return "a component out of range";
  } else if (const auto* descriptor = dyn_cast<DescriptorOp>(&call)) {
    if (descriptor->part() > DescriptorPart::Sampler) return "an unknown descriptor part";
  } else if (const auto* access = dyn_cast<BufferAddressOp>(&call)) {
    if (access->size() == 0 || access->size() > abi::kSparePageSize) return "a size out of range";
  } else if (const auto* report = dyn_cast<ReportHitOp>(&call)) {
    if (report->attributeSize() > abi::kMaxHitAttributeSize) return "attributes that are too large";
  } else if (const auto* scan = dyn_cast<SubgroupScanOp>(&call)) {
    return faultOfScan(*scan);
  } else if (const auto* query = dyn_cast<QueryValueOp>(&call)) {
    return faultOfRayValue(query->value(), RayValue::Opaque, query->component(), call.getType());
  } else if (const auto* incoming = dyn_cast<IncomingValueOp>(&call)) {
    return faultOfRayValue(incoming->value(), RayValue::HitKind, incoming->component(), call.getType());
  }
  return nullptr;
}

Status lintOperands(const CallInst& call, Op op) {
  for (auto [index, letter] : enumerate(infoOf(op).signature.drop_front(2)))
    RL_TRY(require(!isUpper(letter) || isa<ConstantInt>(call.getArgOperand(index)), *call.getFunction(),
                   "operand ", index, " of ", nameOf(op), " must be a constant"));
  const char* fault = faultOfConstants(call);
  return require(!fault, *call.getFunction(), nameOf(op), " has ", fault);
}

// --- Shaders.

bool isAllowedIn(Op op, Stage stage) {
  bool canTrace = is_contained({Stage::RayGeneration, Stage::Miss, Stage::ClosestHit}, stage);
  switch (op) {
    case Op::WorkgroupMemory:
    case Op::Barrier:
      return stage == Stage::Compute;
    case Op::RootLocal:
      return isOfRayPipeline(stage);
    case Op::Input:
    case Op::Output:
    case Op::StageValue:
    case Op::StageBlock:
      return isGraphics(stage);
    case Op::InputAt:
    case Op::Demote:
    case Op::Terminate:
    case Op::IsHelper:
      return stage == Stage::Fragment;
    case Op::Derivative:
      return stage == Stage::Fragment || stage == Stage::Compute;
    case Op::VertexInput:
    case Op::TessellationCoordinate:
      return false;
    case Op::Trace:
      return canTrace;
    case Op::Call:
      return canTrace || stage == Stage::Callable;
    case Op::ReportHit:
      return stage == Stage::Intersection;
    case Op::IgnoreHit:
    case Op::EndSearch:
      return stage == Stage::AnyHit;
    case Op::IncomingValue:
      return is_contained({Stage::Miss, Stage::ClosestHit, Stage::AnyHit, Stage::Intersection}, stage);
    default:
      return true;
  }
}

bool isWord(const Type* type) { return type->isFloatTy() || type->isIntegerTy(32); }

const char* faultOfInput(const CallInst& input, Stage stage) {
  const auto *attribute = dyn_cast<ConstantInt>(input.getArgOperand(0)),
             *component = dyn_cast<ConstantInt>(input.getArgOperand(1));
  if (!attribute || !component) return "a place that is no constant";
  uint64_t rows = stage == Stage::Vertex ? abi::kComponents : abi::kVertexOutputs;
  if (4 * attribute->getZExtValue() + component->getZExtValue() >= rows) return "a place out of range";
  auto mode = Interpolation(cast<ConstantInt>(input.getArgOperand(2))->getZExtValue());
  if (mode <= Interpolation::PerVertex && isa<InputOp>(input))
    return isWord(input.getType()) ? nullptr : "a type that is no word";
  bool canInterpolate = stage == Stage::Fragment && input.getType()->isFloatTy() &&
                        mode > Interpolation::PerVertex && mode <= Interpolation::LinearSample;
  return canInterpolate ? nullptr : "the wrong interpolation";
}

// What is wrong with an operation of a graphics stage, or null. Push analysis alone takes more.
const char* faultInStage(const CallInst& call, Stage stage) {
  if (isa<InputOp, InputAtOp>(call)) return faultOfInput(call, stage);
  if (const auto* output = dyn_cast<OutputOp>(&call)) {
    if (!isWord(output->value()->getType())) return "a type that is no word";
    uint32_t rows = stage == Stage::Vertex ? uint32_t{abi::kVertexOutputs} : abi::kFragmentOutputs;
    if (output->row() >= rows) return "a place out of range";
  } else if (const auto* read = dyn_cast<StageValueOp>(&call)) {
    if (read->value() > StageValue::StartsAsHelper || !existsIn(read->value(), stage))
      return "a value that the stage lacks";
    if (read->component() >= componentsOf(read->value())) return "a component out of range";
    if (!isWord(call.getType()) || isFloat(read->value()) != call.getType()->isFloatTy())
      return "the wrong type for its value";
  }
  return nullptr;
}

Status lintParameters(const Function& shader, Stage stage) {
  bool isHit = stage == Stage::ClosestHit || stage == Stage::AnyHit;
  const std::pair<const char*, bool> parameters[] = {{kHasPayload, isHit || stage == Stage::Miss},
                                                     {kHasCallableData, stage == Stage::Callable},
                                                     {kHasHitAttributes, isHit}};
  SmallVector<Type*> types;
  for (auto [attribute, isAllowed] : parameters) {
    if (!shader.hasFnAttribute(attribute)) continue;
    RL_TRY(require(isAllowed, shader, attribute, " is not allowed in ", stageName(stage), " shaders"));
    types.push_back(PointerType::getUnqual(shader.getContext()));
  }
  size_t pointers = types.size();
  for (const Argument& parameter : shader.args())
    if (parameter.getArgNo() >= pointers && isPushed(parameter)) types.push_back(parameter.getType());
  return require(
      shader.getFunctionType() == FunctionType::get(Type::getVoidTy(shader.getContext()), types, false),
      shader, "its attributes ask for ", pointers, " pointer parameters and no result");
}

Status lintWorkgroup(const Function& shader) {
  uint64_t invocations = 1;
  for (uint64_t extent : workgroupSizeOf(shader)) invocations = SaturatingMultiply(invocations, extent);
  RL_TRY(require(invocations >= 1 && invocations <= kMaxWorkgroupInvocations, shader,
                 "a workgroup must have 1 to ", kMaxWorkgroupInvocations, " invocations"));
  return require(numberOf(shader, kWorkgroupMemorySize) <= kMaxWorkgroupMemory, shader,
                 "workgroup memory is limited to ", kMaxWorkgroupMemory, " bytes");
}

Status lintInstruction(const Instruction& instruction, Stage stage) {
  const Function& function = *instruction.getFunction();
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return require(isa<ConstantInt>(variable->getArraySize()), function, "a variable must have a fixed size");
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (!call) return {};
  if (call->isIndirectCall() && call->getFunctionType()->isVarArg()) return {};  // what rl.host becomes
  const Function* callee = call->getCalledFunction();
  RL_TRY(require(callee && isa<CallInst>(call), function, "only plain, direct calls are allowed"));
  RL_TRY(require(!stageOf(*callee), function, "a shader cannot be called"));
  std::optional<Op> op = opOf(*callee);
  if (!op) return {};
  RL_TRY(require(isAllowedIn(*op, stage), function, nameOf(*op), " is not allowed in ", stageName(stage),
                 " shaders"));
  const char* fault = faultInStage(cast<CallInst>(*call), stage);
  return require(!fault, function, nameOf(*op), " has ", fault);
}

// Walks the call graph depth first, on a stack of its own because input decides the depth.
Status lintCallTree(const Function& shader, Stage stage) {
  SmallVector<std::pair<const Function*, const_inst_iterator>> path{{&shader, inst_begin(shader)}};
  DenseMap<const Function*, bool> isOnPath{{&shader, true}};
  while (!path.empty()) {
    auto& [function, next] = path.back();
    if (next == inst_end(function)) {
      isOnPath[function] = false;
      path.pop_back();
      continue;
    }
    const Instruction& instruction = *next++;
    RL_TRY(lintInstruction(instruction, stage));
    const auto* call = dyn_cast<CallInst>(&instruction);
    const Function* callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || callee->isDeclaration()) continue;
    auto [entry, isNew] = isOnPath.try_emplace(callee, true);
    RL_TRY(require(isNew || !entry->second, *callee, "recursion is not allowed"));
    if (isNew) path.emplace_back(callee, inst_begin(callee));
  }
  return {};
}

Status lintDefinition(const Function& function) {
  for (const Instruction& instruction : instructions(function))
    if (std::optional<Op> op = opOf(instruction)) RL_TRY(lintOperands(cast<CallInst>(instruction), *op));
  if (!function.hasFnAttribute(kStage)) return {};
  std::optional<Stage> stage = stageOf(function);
  RL_TRY(require(stage.has_value(), function, "unknown stage"));
  RL_TRY(lintParameters(function, *stage));
  RL_TRY(lintWorkgroup(function));
  return lintCallTree(function, *stage);
}

}  // namespace

Status lint(const Module& module) {
  for (const Function& function : module)
    if (opOf(function) || (function.isDeclaration() && function.getName().starts_with("rl.")))
      RL_TRY(lintDeclaration(function));
  for (const Function& function : module)
    if (!function.isDeclaration()) RL_TRY(lintDefinition(function));
  return {};
}

}  // namespace rl::ir
