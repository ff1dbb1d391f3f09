#include "frontend/common/shader.h"

#include "abi/dispatch.h"
#include "frontend/common/failure.h"
#include "ir/checks.h"
#include "ir/shader.h"
#include "ir/values.h"

namespace rl::frontend {
namespace {

using ir::RayValue;

llvm::Function& createFunction(llvm::Module& module, size_t parameters, const llvm::Twine& name) {
  llvm::LLVMContext& context = module.getContext();
  llvm::SmallVector<llvm::Type*> pointers(parameters, llvm::PointerType::getUnqual(context));
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), pointers, false);
  return *llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
}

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

llvm::Type* typeOf(Builder& b, RayValue value) {
  return value < RayValue::Flags ? b.getFloatTy() : b.getInt32Ty();
}

}  // namespace

// The stage keeps the name apart from those of the shader library and of LLVM.
llvm::Function& createDraft(llvm::Module& module, Stage stage, const llvm::Twine& name) {
  return createFunction(module, size_t(Parameter::Count), llvm::Twine(stageName(stage)) + "." + name);
}

llvm::Function& finishDraft(llvm::Function& draft, const ShaderInterface& interface) {
  llvm::Function& shader = dropUnusedParameters(draft);
  shader.setDoesNotThrow();
  ir::setStage(shader, interface.stage);
  if (interface.stage == Stage::Compute) ir::setWorkgroupSize(shader, interface.workgroupSize);
  return shader;
}

void requireWorkgroupSize(const std::array<uint32_t, 3>& size) {
  uint64_t invocations = 1;
  for (uint32_t extent : size) invocations = std::min<uint64_t>(invocations * extent, UINT32_MAX);
  require(invocations > 0 && invocations <= kMaxWorkgroupInvocations, "a workgroup must have 1 to ",
          kMaxWorkgroupInvocations, " invocations");
}

void requireWorkgroupMemory(uint64_t size) {
  require(size <= kMaxWorkgroupMemory, "the shader needs more than ", kMaxWorkgroupMemory,
          " bytes of workgroup memory");
}

void requireHitAttributeSize(uint64_t size) {
  require(size <= abi::kMaxHitAttributeSize, "hit attributes have more than ", abi::kMaxHitAttributeSize,
          " bytes");
}

void requireStage(Stage stage, llvm::ArrayRef<Stage> allowed) {
  require(llvm::is_contained(allowed, stage), "not allowed in the ", stageName(stage), " stage");
}

Scalar readBuiltin(Builder& b, ir::Builtin builtin, unsigned component) {
  return ir::createBuiltin(b, builtin, component);
}

Scalar readIncoming(Builder& b, Stage stage, RayValue value, unsigned component) {
  bool needsHit = !llvm::is_contained({RayValue::WorldOrigin, RayValue::WorldDirection, RayValue::TMin,
                                       RayValue::T, RayValue::Flags, RayValue::CullMask},
                                      value);
  if (needsHit || stage != Stage::Miss)
    requireStage(stage, {Stage::Intersection, Stage::AnyHit, Stage::ClosestHit});
  return ir::createOp(b, ir::Op::IncomingValue, {b.getInt32(uint32_t(value)), b.getInt32(component)},
                      typeOf(b, value));
}

Scalar readQuery(Builder& b, Scalar query, RayValue value, unsigned component, bool isCommitted) {
  return ir::createOp(b, ir::Op::QueryValue,
                      {query, b.getInt32(uint32_t(value)), b.getInt32(component), b.getInt1(isCommitted)},
                      typeOf(b, value));
}

void invokeShader(Builder& b, Stage stage, ir::Op op, const Leaves& operands, llvm::StringRef payloadType) {
  if (op != ir::Op::Call || stage != Stage::Callable)
    requireStage(stage, {Stage::RayGeneration, Stage::ClosestHit, Stage::Miss});
  llvm::CallInst* stop = ir::createOp(b, op, operands);
  if (!payloadType.empty())
    stop->addFnAttr(llvm::Attribute::get(b.getContext(), ir::kPayloadType, payloadType));
}

}  // namespace rl::frontend
