#include "cpu/codegen/lower_host_calls.h"

#include "ir/host_calls.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::cpu {
namespace {

Function* declarationIn(const Module& module) { return module.getFunction(ir::infoOf(ir::Op::Host).name); }

Value* createWord(IRBuilderBase& builder, Value* value) {
  unsigned bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(value->getType());
  return builder.CreateZExt(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)),
                            builder.getInt64Ty());
}

class Lowering {
 public:
  Value* operator()(IRBuilderBase& builder, ir::HostOp& call) {
    Type *pointer = builder.getPtrTy(), *word = builder.getInt32Ty();
    bool hasChain = call.stage() != Stage::Compute && !isGraphics(call.stage());
    Value* host = ir::createHostField(builder, 0);
    SmallVector<Value*> operands{
        host, siteOf(call),
        hasChain ? ir::createOp(builder, ir::Op::Invocation) : cast<Value>(Constant::getNullValue(pointer))};
    append_range(operands, call.id());
    operands.push_back(builder.getInt32(range_size(call.values())));
    for (Value* value : call.values()) operands.push_back(createWord(builder, value));
    static_assert(offsetof(abi::Host, call) == 0);
    CallInst* lowered = builder.CreateCall(
        FunctionType::get(builder.getInt64Ty(), {pointer, pointer, pointer, word, word, word, word}, true),
        ir::createInvariantLoad(builder, pointer, host, Align(8)), operands);
    lowered->setDoesNotThrow();
    lowered->setCannotMerge();
    return lowered;
  }

 private:
  GlobalVariable* siteOf(ir::HostOp& call) {
    Constant* bytes = ir::bytesOfSite(
        *call.getModule(), {call.event(), call.stage(), call.getDebugLoc(), call.text(), call.ordinal()});
    GlobalVariable*& site = sites_[bytes];
    if (!site) site = ir::createSite(*call.getModule(), bytes);
    return site;
  }

  DenseMap<Constant*, GlobalVariable*> sites_;
};

}  // namespace

bool callsHost(const Module& module) {
  const Function* declaration = declarationIn(module);
  return declaration && !declaration->use_empty();
}

PreservedAnalyses LowerHostCallsPass::run(Module& module, ModuleAnalysisManager&) {
  if (!callsHost(module)) return PreservedAnalyses::all();
  Lowering lowering;
  for (Function& function : module) passes::lowerEach<ir::HostOp>(function, std::ref(lowering));
  ir::eraseUnusedTexts(module);
  return PreservedAnalyses::none();
}

}  // namespace rl::cpu
