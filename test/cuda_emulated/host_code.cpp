// In place of PTX, an object file for the host.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "cpu/codegen/compile.h"
#include "cuda/codegen/ptx.h"
#include "cuda_emulated/block.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::cuda {
namespace {

using Emulated = test::Instruction;

Constant* addressOf(const void* object, Type* pointer) {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(pointer->getContext()), uint64_t(object)), pointer);
}

std::optional<Emulated> emulationOf(Intrinsic::ID intrinsic) {
  static const std::map<Intrinsic::ID, Emulated> kEmulations{
      {Intrinsic::nvvm_read_ptx_sreg_tid_x, Emulated::Thread},
      {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Emulated::BlockSize},
      {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Emulated::BlockX},
      {Intrinsic::nvvm_read_ptx_sreg_ctaid_y, Emulated::BlockY},
      {Intrinsic::nvvm_read_ptx_sreg_ctaid_z, Emulated::BlockZ},
      {Intrinsic::nvvm_read_ptx_sreg_laneid, Emulated::Lane},
      {Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, Emulated::LanesBelow},
      {Intrinsic::nvvm_activemask, Emulated::ActiveMask},
      {Intrinsic::nvvm_bar_warp_sync, Emulated::WarpBarrier},
      {Intrinsic::nvvm_vote_ballot_sync, Emulated::Ballot},
      {Intrinsic::nvvm_shfl_sync_idx_i32, Emulated::Shuffle},
      {Intrinsic::nvvm_redux_sync_umin, Emulated::Least},
      {Intrinsic::nvvm_barrier_cta_sync_all, Emulated::Barrier},
      {Intrinsic::nvvm_barrier_cta_red_or_aligned_all, Emulated::Barrier}};
  auto found = kEmulations.find(intrinsic);
  return found == kEmulations.end() ? std::nullopt : std::optional(found->second);
}

void emulate(IntrinsicInst& call, Emulated instruction, uint32_t position) {
  IRBuilder<> builder(&call);
  Type* word = builder.getInt32Ty();
  SmallVector<Value*> operands{builder.getInt32(uint32_t(instruction)), builder.getInt32(position)};
  for (Value* operand : call.args()) operands.push_back(builder.CreateZExt(operand, word));
  if (instruction == Emulated::Least) std::swap(operands[2], operands[3]);
  operands.resize(5, builder.getInt32(0));
  Value* result = builder.CreateCall(
      FunctionType::get(word, SmallVector<Type*>(5, word), false),
      addressOf(reinterpret_cast<const void*>(test::execute), builder.getPtrTy()), operands);
  if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(builder.CreateTrunc(result, call.getType()));
  call.eraseFromParent();
}

void computeExactly(IntrinsicInst& call) {
  IRBuilder<> builder(&call);
  Intrinsic::ID id = call.getIntrinsicID();
  bool inverts = id == Intrinsic::nvvm_rcp_approx_ftz_f || id == Intrinsic::nvvm_rsqrt_approx_ftz_f;
  bool isRoot = id == Intrinsic::nvvm_sqrt_approx_ftz_f || id == Intrinsic::nvvm_rsqrt_approx_ftz_f;
  if (!inverts && !isRoot) return;
  Value* value = call.getArgOperand(0);
  if (isRoot) value = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, value);
  ir::replace(&call, inverts ? builder.CreateFDiv(ConstantFP::get(value->getType(), 1), value) : value);
}

// A GPU faults where an address is less aligned than its access claims. Here that access goes to kMisaligned.
void faultIfMisaligned(Instruction& access) {
  constexpr uint64_t kMisaligned = 0xa11, kWidestAccess = 16;
  Value* address = getLoadStorePointerOperand(&access);
  if (!address) return;
  const Align claimed = std::min(getLoadStoreAlignment(&access), Align(kWidestAccess));
  if (getKnownAlignment(address, access.getDataLayout()) >= claimed) return;
  IRBuilder<> builder(&access);
  Value* rest = builder.CreateAnd(builder.CreatePtrToInt(address, builder.getInt64Ty()), claimed.value() - 1);
  Value* nowhere = builder.CreateIntToPtr(builder.getInt64(kMisaligned), address->getType());
  access.setOperand(
      isa<LoadInst>(access) ? LoadInst::getPointerOperandIndex() : StoreInst::getPointerOperandIndex(),
      builder.CreateSelect(builder.CreateIsNull(rest), address, nowhere));
}

void retarget(Function& function) {
  // A kernel gets its parameters by address. Other functions must go on matching their calls.
  if (function.getCallingConv() == CallingConv::PTX_Kernel) {
    function.setAttributes({});
    function.setCallingConv(CallingConv::C);
  }
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  // The host has these already.
  if (function.getName().starts_with("rl_general_")) return function.deleteBody();
  uint32_t position = 0;
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    for (Instruction& instruction : make_early_inc_range(*block)) {
      faultIfMisaligned(instruction);
      auto* call = dyn_cast<IntrinsicInst>(&instruction);
      if (!call) continue;
      if (std::optional<Emulated> emulation = emulationOf(call->getIntrinsicID()))
        emulate(*call, *emulation, position++);
      else
        computeExactly(*call);
    }
  }
}

}  // namespace

Result<std::string> emitPtx(Module& module) {
  for (Function& function : module)
    if (!function.isDeclaration()) retarget(function);
  for (Function& function : module)
    if (function.isDeclaration()) function.setDSOLocal(false);
  if (GlobalVariable* shared = module.getGlobalVariable("workgroup_memory"))
    shared->replaceAllUsesWith(addressOf(test::sharedMemory(), shared->getType()));
  return cpu::generateCode(module, cpu::machineFor(Target::Host), cpu::CodeFormat::Object);
}

}  // namespace rl::cuda
