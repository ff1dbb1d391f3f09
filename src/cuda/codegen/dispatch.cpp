#include "cuda/codegen/dispatch.h"

#include <llvm/Support/NVPTXAddrSpace.h>

#include "ir/continuations.h"
#include "passes/continuation_abi.h"

using namespace llvm;

namespace rl::cuda {
namespace {

// Makes it `i32 outcome(ptr globals, ptr invocation, ptr frame)`.
Function& lowerContinuation(Function& original, const Program::Member& member) {
  IRBuilder<> builder(original.getContext());
  constexpr ir::Op kParameters[] = {ir::Op::Globals, ir::Op::Invocation, ir::Op::Frame};
  SmallVector<Type*> types(std::size(kParameters), builder.getPtrTy());
  Function& function = ir::changeType(original, FunctionType::get(builder.getInt32Ty(), types, false));
  function.setAttributes({});  // it is no longer shader IR
  passes::returnOutcomes(function, [&](uint32_t site) { return member.sites[site]; });
  for (CallInst* call : ir::collect<CallInst>(function))
    if (const ir::Op* op = find(kParameters, ir::opOf(*call)); op != std::end(kParameters))
      ir::replace(call, function.getArg(op - kParameters));
  return function;
}

class Dispatcher {
 public:
  Dispatcher(Module& module, StringRef name) : builder_(module.getContext()) {
    Type *word = builder_.getInt32Ty(), *pointer = builder_.getPtrTy();
    function_ = Function::Create(FunctionType::get(word, {word, pointer, pointer, pointer}, false),
                                 Function::ExternalLinkage, name, module);
    BasicBlock *entry = newBlock(), *never = newBlock();
    IRBuilder<>(never).CreateUnreachable();
    choice_ = IRBuilder<>(entry).CreateSwitch(function_->getArg(0), never);
  }

  void add(uint32_t site, Function& continuation, Stage stage, std::optional<abi::Control> known = {}) {
    builder_.SetInsertPoint(newBlock());
    choice_->addCase(builder_.getInt32(site), builder_.GetInsertBlock());
    Value *globals = function_->getArg(1), *thread = function_->getArg(2), *frame = function_->getArg(3);
    if (stage != Stage::RayGeneration && stage != Stage::Compute) {
      Value* offset = builder_.CreateLoad(
          builder_.getInt32Ty(), ir::createOffset(builder_, thread, offsetof(abi::Invocation, frame)));
      frame = builder_.CreateInBoundsPtrAdd(frame, builder_.CreateZExt(offset, builder_.getInt64Ty()));
    }
    if (known) restateControl(thread, *known);
    builder_.CreateRet(builder_.CreateCall(&continuation, {globals, thread, frame}));
  }

 private:
  // The optimiser then drops the half of the continuation that is for the other control.
  void restateControl(Value* thread, abi::Control control) {
    Value* field =
        ir::createOffset(builder_, thread, abi::kTraceSlotOffset + offsetof(abi::QueryRecord, state));
    Value* rest =
        builder_.CreateAnd(builder_.CreateLoad(builder_.getInt32Ty(), field), ~abi::kStateControlMask);
    builder_.CreateStore(builder_.CreateOr(rest, control), field);
  }

  BasicBlock* newBlock() { return BasicBlock::Create(builder_.getContext(), "", function_); }

  IRBuilder<> builder_;
  Function* function_;
  SwitchInst* choice_;
};

void defineWords(Module& module, StringRef name, ArrayRef<uint32_t> words, unsigned space) {
  Constant* value = ConstantDataArray::get(module.getContext(), words);
  new GlobalVariable(module, value->getType(), true, GlobalValue::ExternalLinkage, value, name, nullptr,
                     GlobalValue::NotThreadLocal, space);
}

}  // namespace

std::string nameOfSite(uint32_t site) { return "site" + std::to_string(site); }

void defineDispatch(Module& module, const Program& program, const Plan& plan) {
  Dispatcher shaders(module, "rl_run_shader"), candidates(module, "rl_run_candidate_shader");
  for (const Program::Member& member : program.members()) {
    Stage stage = member.code->stage;
    for (const Continuation& continuation : member.code->continuations) {
      uint32_t site = member.sites[continuation.sites.front()];
      Function& function = lowerContinuation(*module.getFunction(nameOfSite(site)), member);
      if (stage == Stage::Compute && continuation.start == Continuation::Start::Resumption) {
        candidates.add(site, function, stage, abi::kControlContinue);
        // A yield may lead to the same function, with any control.
        shaders.add(site, function, stage, plan.yields ? std::nullopt : std::optional(abi::kControlDone));
      } else {
        (judgesCandidates(stage) ? candidates : shaders).add(site, function, stage);
      }
    }
  }
  defineWords(module, "rl_plan", std::bit_cast<std::array<uint32_t, sizeof(Plan) / 4>>(plan),
              NVPTXAS::ADDRESS_SPACE_GENERIC);
  SmallVector<uint32_t> sizes;
  for (SiteSizes site : program.siteSizes()) sizes.append({site.frame, site.payload});
  defineWords(module, "rl_sites", sizes, NVPTXAS::ADDRESS_SPACE_CONST);
}

}  // namespace rl::cuda
