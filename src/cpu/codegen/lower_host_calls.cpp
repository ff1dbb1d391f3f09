#include "cpu/codegen/lower_host_calls.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/xxhash.h>

#include "ir/checks.h"
#include "ir/host_calls.h"
#include "passes/rewrite.h"
#include "support/serialise.h"

using namespace llvm;

namespace rl::cpu {
namespace {

Function* declarationIn(const Module& module) { return module.getFunction(ir::infoOf(ir::Op::Host).name); }

// Copies of a line, as in shaders that include one file, are one site.
std::string bytesOfSite(const ir::HostOp& call) {
  const DILocation* location = call.getDebugLoc();
  const uint32_t line = location ? location->getLine() : 0;
  const std::string_view file = line ? location->getFilename() : "", text = call.text();
  std::string identity = serialise(call.event(), call.stage(), file, line, text);
  if (file.empty()) identity += serialise(ir::identityOf(*call.getModule()), line ? 0 : call.ordinal());
  const abi::CallSite site{call.event(), call.stage(),          uint32_t(xxh3_64bits(identity)),
                           line,         uint32_t(file.size()), uint32_t(text.size())};
  return std::string(reinterpret_cast<const char*>(&site), sizeof site).append(file).append(text);
}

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
    Constant* bytes = ConstantDataArray::getString(call.getContext(), bytesOfSite(call), false);
    GlobalVariable*& site = sites_[bytes];
    if (!site) {
      site = new GlobalVariable(*call.getModule(), bytes->getType(), true, GlobalValue::PrivateLinkage, bytes,
                                "site");
      site->setAlignment(Align(alignof(abi::CallSite)));
    }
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
