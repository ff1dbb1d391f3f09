#include "cpu/codegen/vectorise.h"

#include "abi/batch.h"
#include "cpu/codegen/linearise.h"
#include "cpu/codegen/lower_continuations.h"
#include "ir/ops.h"
#include "passes/promote_variables.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using abi::Batch;

struct BatchFunction {
  explicit BatchFunction(Function& continuation) {
    LLVMContext& context = continuation.getContext();
    SmallVector<Type*> pointers(4, PointerType::getUnqual(context));
    function = Function::Create(FunctionType::get(Type::getVoidTy(context), pointers, false),
                                Function::ExternalLinkage, "", continuation.getParent());
    function->takeName(&continuation);
    function->setDoesNotThrow();
    for (auto [parameter, name] :
         zip(function->args(), std::array{"globals", "workgroup", "memory", "batch"}))
      parameter.setName(name);
    entry = BasicBlock::Create(context, "entry", function);
  }

  Value* memory() const { return function->getArg(2); }
  Value* field(IRBuilderBase& builder, size_t offset) const {
    return ir::createOffset(builder, function->getArg(3), offset);
  }
  Value* loadMask(WideBuilder& builder) const {
    return builder.bitsToMask(
        builder.CreateLoad(builder.getInt32Ty(), field(builder, offsetof(Batch, activeLanes))));
  }

  Function* function;
  BasicBlock* entry;
};

void callForEachLane(Function& continuation) {
  BatchFunction batch(continuation);
  continuation.setName(batch.function->getName() + ".lane");
  continuation.setLinkage(Function::InternalLinkage);
  continuation.setDoesNotThrow();
  for (CallInst* never : ir::collect<ir::OpCall<ir::Op::Never>>(continuation))
    ir::replace(never, ConstantInt::getFalse(never->getContext()));

  WideBuilder builder(batch.entry, {abi::kSubgroupSize, true});
  Type* word = builder.getInt32Ty();
  builder.forEachLane(batch.loadMask(builder), [&](Value* lane) {
    auto element = [&](size_t array) { return builder.CreateGEP(word, batch.field(builder, array), lane); };
    auto address = [&](size_t array) {
      return builder.CreatePtrAdd(
          batch.memory(), builder.CreateZExt(builder.CreateLoad(word, element(array)), builder.getInt64Ty()));
    };
    Value* outcome = builder.CreateCall(
        &continuation,
        {batch.function->getArg(kGlobalsParameter), batch.function->getArg(kWorkgroupParameter),
         address(offsetof(Batch, invocations)), address(offsetof(Batch, frames))});
    return builder.CreateStore(outcome, element(offsetof(Batch, outcomes)));
  });
  builder.CreateRetVoid();
}

void vectorise(Function& continuation, const VectorisePass& options, bool isFull, bool interleavesFrame,
               SpillSteps& spills) {
  DominatorTree dominators(continuation);
  LoopInfo loops(dominators);
  passes::BlockNest nest(continuation, dominators, loops);
  Divergence divergence(continuation, nest, loops, interleavesFrame);

  BatchFunction batch(continuation);
  batch.function->setSubprogram(continuation.getSubprogram());
  WideBuilder builder(batch.entry, options.shape);
  WideValues values(builder, divergence);
  Progressions progressions(builder, divergence, values, options.rowLanes, spills);
  WideMemory memory(builder, divergence, values, progressions);
  for (unsigned uniform : {kGlobalsParameter, kWorkgroupParameter})
    values.set(continuation.getArg(uniform), batch.function->getArg(uniform));
  memory.addParameter(continuation.getArg(kInvocationParameter), batch.memory(),
                      batch.field(builder, offsetof(Batch, invocations)));
  memory.addParameter(continuation.getArg(kFrameParameter), batch.memory(),
                      batch.field(builder, offsetof(Batch, frames)));

  Widener widener(builder, divergence, values, memory, progressions);
  Lineariser lineariser(builder, nest, loops, divergence, values, widener);
  Value* outcomes = lineariser.run(isFull ? builder.splat(builder.getTrue()) : batch.loadMask(builder));
  builder.CreateAlignedStore(outcomes, batch.field(builder, offsetof(Batch, outcomes)),
                             Align(alignof(Batch)));
  builder.CreateRetVoid();

  DominatorTree wideDominators(*batch.function);
  passes::promote(lineariser.variables(), wideDominators);
  builder.sinkIntoRareBlocks();
}

}  // namespace

Expected<VectorisePass> VectorisePass::parse(StringRef parameters) {
  unsigned lanes = 0;
  bool inLockstep = parameters.consume_back(";lockstep");
  if (parameters.getAsInteger(10, lanes) || !is_contained({1u, 8u, 16u}, lanes))
    return createStringError("the width must be 1, 8 or 16");
  return VectorisePass{.shape = {lanes, true}, .rowLanes = inLockstep ? lanes : 0};
}

PreservedAnalyses VectorisePass::run(Module& module, ModuleAnalysisManager& analyses) const {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  SmallVector<Function*> continuations;
  for (Function& function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage()) continuations.push_back(&function);
  bool interleavesFrame = rowLanes && all_of(continuations, [](Function* continuation) {
                            Argument& frame = *continuation->getArg(kFrameParameter);
                            return frame.use_empty() || commonAccessSize(frame) == sizeof(uint32_t);
                          });
  SpillSteps spills;
  for (Function* continuation : continuations) {
    if (shape.lanes == 1) {
      callForEachLane(*continuation);
    } else {
      vectorise(*continuation, *this, entryIsFull && continuation == continuations[0], interleavesFrame,
                spills);
      continuation->eraseFromParent();
    }
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::cpu
