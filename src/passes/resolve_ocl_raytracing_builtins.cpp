#include "passes/resolve_ocl_raytracing_builtins.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/opencl_rays.h"
#include "ir/shader.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::passes {
namespace {

using namespace abi::opencl;
using ir::Op;
using Platform = ResolveOclRaytracingBuiltinsPass::Platform;

constexpr unsigned kGlobalSpace = 1;
constexpr uint32_t kScratchSize = 1024;
constexpr const char* kScratchGetters[] = {"__builtin_IB_intel_get_thread_btd_stack",
                                           "__builtin_IB_intel_get_global_btd_stack"};

// Of a query object. The last exists only with cache control.
enum Field : unsigned { kFence, kGlobals, kStack, kControl, kLevel, kHasOfferedCandidate };

uint32_t levelsOf(const Function& function) {
  return std::clamp(ir::numberOf(function, kBvhLevels), kDefaultLevels, kMaxLevels);
}

// Null if the module has given the name to another type.
StructType* defineObjectType(LLVMContext& context, bool hasCacheControl) {
  constexpr const char* kName = "struct.intel_ray_query_opaque_t";
  Type *global = PointerType::get(context, kGlobalSpace), *word = Type::getInt32Ty(context);
  SmallVector<Type*> fields{PointerType::getUnqual(context), global, global, word, word};
  if (hasCacheControl) fields.push_back(Type::getInt1Ty(context));
  StructType* type = StructType::getTypeByName(context, kName);
  if (!type) return StructType::create(context, fields, kName);
  if (type->isOpaque()) type->setBody(fields);
  return equal(type->elements(), fields) ? type : nullptr;
}

// Each public function replaces one builtin, and gives its result or null.
class Resolver {
 public:
  Resolver(CallInst& call, StructType* objectType) : call_(call), objectType_(objectType), builder_(&call) {}

  Value* initQuery() {
    AllocaInst* object = createVariable(objectType_, "ray_query");
    storeFields(object, 0);
    if (hasCacheControl()) builder_.CreateStore(builder_.getFalse(), field(object, kHasOfferedCandidate));
    return object;
  }

  Value* updateQuery() {
    storeFields(operand(0), 1);
    return nullptr;
  }

  template <Field kField>
  Value* loadField() {
    return builder_.CreateLoad(objectType_->getElementType(kField), field(operand(0), kField));
  }

  Value* noteCandidate() {
    if (hasCacheControl()) builder_.CreateStore(builder_.getTrue(), field(operand(0), kHasOfferedCandidate));
    return nullptr;
  }

  Value* createGlobals() {
    uint32_t levels = levelsOf(*call_.getFunction()), recordSize = recordSizeFor(levels);
    bool hasScratch = any_of(kScratchGetters, [&](StringRef name) { return module().getFunction(name); });
    Value* stacks = createBytes(recordSize + hasScratch * kScratchSize, kRecordAlignment, "rt_stacks");
    Value* globals = createBytes(sizeof(Globals), alignof(Globals), "rt_globals");
    auto store = [&](Value* value, size_t offset) {
      builder_.CreateStore(value, ir::createOffset(builder_, globals, offset));
    };
    store(ir::createOffset(builder_, stacks, recordSize), offsetof(Globals, base));
    store(builder_.getInt32(levels % kMaxLevels), offsetof(Globals, levels));
    Value* handle = nullptr;
    for (uint32_t level = 0; level < kMaxLevels; ++level) {
      if (level == 0 || (levels > kDefaultLevels && level < levels))
        handle = ir::createOp(builder_, Op::QueryAllocate, builder_.getInt32(0));
      store(handle, offsetof(Globals, handles) + level * sizeof(uint32_t));
    }
    return globals;
  }

  Value* findRecord() {
    Value* stored = loadGlobal(builder_.getInt32Ty(), offsetof(Globals, levels));
    Value* levels =
        builder_.CreateSelect(builder_.CreateIsNull(stored), builder_.getInt32(kMaxLevels), stored);
    Value* size = builder_.CreateAdd(builder_.CreateMul(builder_.getInt32(kRecordLevelSize), levels),
                                     builder_.getInt32(kRecordHitsSize + kRecordAlignment - 1));
    size = builder_.CreateZExt(builder_.CreateAnd(size, -kRecordAlignment), builder_.getInt64Ty());
    return builder_.CreatePtrAdd(findBase(), builder_.CreateNeg(size));
  }

  // Also both scratch stacks, since a lane has a unit to itself, and the only stack in it.
  Value* findBase() { return loadGlobal(builder_.getPtrTy(), offsetof(Globals, base)); }

  Value* dispatch() {
    Type* word = builder_.getInt32Ty();
    Value* handles = ir::createOffset(builder_, operand(0), offsetof(Globals, handles));
    Value* level = builder_.CreateAnd(operand(1), kMaxLevels - 1);
    Value* handle = builder_.CreateLoad(word, builder_.CreateGEP(word, handles, level), "handle");
    // The slot knows by itself whether its ray is new.
    Value* control = builder_.CreateAnd(operand(2), 3);
    commitIf(builder_.CreateICmpEQ(control, builder_.getInt32(abi::kControlCommit)), handle);

    Value* bits = builder_.CreateZExt(ir::createOp(builder_, Op::QueryProceed, handle), word);
    for (auto [op, shift] : {std::pair(Op::QueryCommittedStatus, kFenceStatusShift),
                             std::pair(Op::QueryCandidateType, kFenceCandidateTypeShift)})
      bits = builder_.CreateOr(bits, builder_.CreateShl(ir::createOp(builder_, op, handle), shift));
    return builder_.CreateIntToPtr(bits, call_.getType());
  }

  // A dispatch has run the whole traversal, and its result is never packed.
  Value* wait() { return nullptr; }
  Value* unpack() { return operand(0); }

 private:
  Module& module() { return *call_.getModule(); }
  Value* operand(unsigned index) { return call_.getArgOperand(index); }
  bool hasCacheControl() const { return objectType_->getNumElements() > kHasOfferedCandidate; }

  AllocaInst* createVariable(Type* type, StringRef name) {
    BasicBlock& entry = call_.getFunction()->getEntryBlock();
    return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
  }

  Value* createBytes(uint32_t size, uint32_t alignment, StringRef name) {
    AllocaInst* variable = createVariable(ArrayType::get(builder_.getInt8Ty(), size), name);
    variable->setAlignment(Align(alignment));
    return variable;
  }

  Value* field(Value* object, unsigned index) {
    return builder_.CreateConstGEP2_32(objectType_, object, 0, index);
  }

  void storeFields(Value* object, unsigned firstOperand) {
    for (unsigned index = kFence; index <= kLevel; ++index) {
      Value* value = operand(firstOperand + index);
      if (value->getType()->isPointerTy())
        value = builder_.CreateAddrSpaceCast(value, objectType_->getElementType(index));
      builder_.CreateStore(value, field(object, index));
    }
  }

  Value* loadGlobal(Type* type, size_t offset) {
    return builder_.CreateLoad(type, ir::createOffset(builder_, operand(0), offset));
  }

  void commitIf(Value* condition, Value* handle) {
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(condition, &call_, false));
    Value* isProcedural = builder_.CreateIsNotNull(ir::createOp(builder_, Op::QueryCandidateType, handle));
    Instruction *procedural, *triangle;
    SplitBlockAndInsertIfThenElse(isProcedural, builder_.GetInsertPoint(), &procedural, &triangle);
    builder_.SetInsertPoint(procedural);
    Value* distance = ir::createOp(
        builder_, Op::QueryValue,
        {handle, builder_.getInt32(uint32_t(ir::RayValue::T)), builder_.getInt32(0), builder_.getFalse()},
        builder_.getFloatTy());
    ir::createOp(builder_, Op::QueryCommitProcedural, {handle, distance});
    builder_.SetInsertPoint(triangle);
    ir::createOp(builder_, Op::QueryCommitTriangle, handle);
    builder_.SetInsertPoint(&call_);
  }

  CallInst& call_;
  StructType* objectType_;
  IRBuilder<> builder_;
};

struct Builtin {
  StringRef name;
  StringRef signature;  // as in ops.def, with pointers into any address space
  Value* (Resolver::*resolve)();
};

constexpr Builtin kBuiltins[] = {
    {"__builtin_IB_intel_init_ray_query", "p:pppii", &Resolver::initQuery},
    {"__builtin_IB_intel_update_ray_query", "v:ppppii", &Resolver::updateQuery},
    {"__builtin_IB_intel_query_rt_fence", "p:p", &Resolver::loadField<kFence>},
    {"__builtin_IB_intel_query_rt_globals", "p:p", &Resolver::loadField<kGlobals>},
    {"__builtin_IB_intel_query_rt_stack", "p:p", &Resolver::loadField<kStack>},
    {"__builtin_IB_intel_query_ctrl", "i:p", &Resolver::loadField<kControl>},
    {"__builtin_IB_intel_query_bvh_level", "i:p", &Resolver::loadField<kLevel>},
    {"__builtin_IB_intel_get_rt_global_buffer", "p:", &Resolver::createGlobals},
    {"__builtin_IB_intel_get_rt_stack", "p:p", &Resolver::findRecord},
    {kScratchGetters[0], "p:p", &Resolver::findBase},
    {kScratchGetters[1], "p:p", &Resolver::findBase},
    {"__builtin_IB_intel_dispatch_trace_ray_query", "p:pii", &Resolver::dispatch},
    {"__builtin_IB_intel_rt_sync", "v:p", &Resolver::wait},
    {"__builtin_IB_intel_set_traversal_done_fail", "v:p", &Resolver::noteCandidate},
    {"__builtin_IB_post_process_ray_query_return", "p:p", &Resolver::unpack},
};

const Builtin* builtinOf(const Value& callee) {
  if (!isa<Function>(callee)) return nullptr;
  const Builtin* found =
      find_if(kBuiltins, [&](const Builtin& each) { return each.name == callee.getName(); });
  return found == std::end(kBuiltins) ? nullptr : found;
}

std::string signatureOf(const CallInst& call) {
  auto letterOf = [](const Type* type) {
    if (type->isVoidTy()) return 'v';
    if (type->isPointerTy()) return 'p';
    return type->isIntegerTy(32) ? 'i' : '?';
  };
  std::string signature{letterOf(call.getType()), ':'};
  for (const Value* operand : call.args()) signature += letterOf(operand->getType());
  return signature;
}

SmallVector<CallInst*> findCalls(Module& module) {
  SmallVector<CallInst*> calls;
  for (Function& function : module)
    for (CallInst* call : ir::collect<CallInst>(function))
      if (builtinOf(*call->getCalledOperand())) calls.push_back(call);
  return calls;
}

PreservedAnalyses refuse(const CallInst& call, const Twine& reason) {
  std::string place = call.getFunction()->getName().str();
  if (const DebugLoc& location = call.getDebugLoc())
    place = formatv("{0}:{1}: {2}", location->getFilename(), location.getLine(), place);
  call.getContext().emitError(place + " calls " + call.getCalledOperand()->getName() + ", but " + reason);
  return PreservedAnalyses::all();
}

// Anything might call a function that is not a kernel.
void markCallers(Module& module, ArrayRef<CallInst*> calls) {
  bool marksAll = false;
  uint32_t levels = 0;
  for (CallInst* call : calls) {
    Function& caller = *call->getFunction();
    caller.addFnAttr(kHasSyncRtCalls);
    marksAll |= caller.getCallingConv() != CallingConv::SPIR_KERNEL;
    levels = std::max(levels, levelsOf(caller));
  }
  for (Function& function : module)
    if (marksAll && !function.isDeclaration()) function.addFnAttr(kHasSyncRtCalls);
  module.setModuleFlag(Module::Max, kRayQueryAllocSize, recordSizeFor(levels));
}

void resolve(CallInst& call, StructType* objectType) {
  Value* result = (Resolver(call, objectType).*builtinOf(*call.getCalledOperand())->resolve)();
  if (result && result->getType() != call.getType())
    result = IRBuilder<>(&call).CreateAddrSpaceCast(result, call.getType());
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

bool isRaytracingBuiltin(const Function& function) { return builtinOf(function); }

Expected<ResolveOclRaytracingBuiltinsPass> ResolveOclRaytracingBuiltinsPass::parse(StringRef parameters) {
  if (parameters.empty()) return ResolveOclRaytracingBuiltinsPass();
  if (parameters == "no-ray-tracing")
    return ResolveOclRaytracingBuiltinsPass{.platform = Platform::WithoutRayTracing};
  if (parameters == "cache-control")
    return ResolveOclRaytracingBuiltinsPass{.platform = Platform::WithCacheControl};
  return createStringError("unknown parameter " + parameters);
}

PreservedAnalyses ResolveOclRaytracingBuiltinsPass::run(Module& module, ModuleAnalysisManager&) const {
  SmallVector<CallInst*> calls = findCalls(module);
  if (calls.empty()) return PreservedAnalyses::all();
  if (platform == Platform::WithoutRayTracing)
    return refuse(*calls.front(), "OpenCL's ray-tracing extension needs a supported platform");
  for (const CallInst* call : calls)
    if (signatureOf(*call) != builtinOf(*call->getCalledOperand())->signature)
      return refuse(*call, "that builtin has another type");
  StructType* objectType = defineObjectType(module.getContext(), platform == Platform::WithCacheControl);
  if (!objectType) return refuse(*calls.front(), "struct intel_ray_query_opaque_t is defined otherwise");

  markCallers(module, calls);
  for (CallInst* call : calls) resolve(*call, objectType);
  for (Function& function : make_early_inc_range(module))
    if (isRaytracingBuiltin(function) && function.use_empty()) function.eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
