#include "frontend/opencl/arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <numbers>

#include "frontend/common/integers.h"
#include "frontend/common/reals.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr std::pair<Intrinsic::ID, const char*> kNative[] = {
    {Intrinsic::sin, "rl_sin"},   {Intrinsic::cos, "rl_cos"}, {Intrinsic::exp, "rl_exp"},
    {Intrinsic::exp2, "rl_exp2"}, {Intrinsic::log, "rl_log"}, {Intrinsic::log2, "rl_log2"},
    {Intrinsic::log10, "rl_log2"}};

const char* nativeFunctionFor(const Function& intrinsic) {
  for (auto [id, name] : kNative)
    if (id == intrinsic.getIntrinsicID() && intrinsic.getReturnType()->getScalarType()->isFloatTy())
      return name;
  return nullptr;
}

constexpr StringLiteral kGuarded = "rl.guarded";

void guardDivisor(IRBuilderBase& builder, Instruction& division) {
  auto opcode = frontend::Binop(division.getOpcode());
  division.setOperand(1,
                      frontend::safeDivisor(builder, opcode, division.getOperand(0), division.getOperand(1)));
  division.setMetadata(kGuarded, MDNode::get(division.getContext(), {}));
}

// The scalariser leaves a cast between a vector and a scalar alone.
Value* splitBitCast(IRBuilderBase& builder, Value* source, Type* type) {
  auto* vector = cast<FixedVectorType>(type->isVectorTy() ? type : source->getType());
  unsigned laneBits = vector->getScalarSizeInBits();
  Type* laneType = builder.getIntNTy(laneBits);
  Type* wholeType = builder.getIntNTy(laneBits * vector->getNumElements());
  Value* result = Constant::getNullValue(type->isVectorTy() ? type : wholeType);
  for (unsigned lane : seq(vector->getNumElements())) {
    if (type->isVectorTy()) {
      Value* bits = builder.CreateLShr(builder.CreateBitCast(source, wholeType), lane * laneBits);
      bits = builder.CreateBitCast(builder.CreateTrunc(bits, laneType), vector->getElementType());
      result = builder.CreateInsertElement(result, bits, lane);
    } else {
      Value* bits = builder.CreateBitCast(builder.CreateExtractElement(source, lane), laneType);
      result =
          builder.CreateOr(builder.CreateShl(builder.CreateZExt(bits, wholeType), lane * laneBits), result);
    }
  }
  return builder.CreateBitCast(result, type);
}

// Null if the call stays.
Value* defineIntrinsic(IRBuilderBase& builder, IntrinsicInst& call) {
  auto callInstead = [&](Intrinsic::ID id) {
    return builder.CreateIntrinsic(call.getType(), id, to_vector_of<Value*>(call.args()));
  };
  switch (call.getIntrinsicID()) {
    case Intrinsic::fmuladd:
      return callInstead(Intrinsic::fma);
    case Intrinsic::minimumnum:  // OpenCL lets zeros of either sign be equal, which is cheaper
      return callInstead(Intrinsic::minnum);
    case Intrinsic::maximumnum:
      return callInstead(Intrinsic::maxnum);
    case Intrinsic::abs:
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
      call.setArgOperand(1, builder.getFalse());
      return nullptr;
    default:
      return nullptr;
  }
}

// Null if the instruction stays.
Value* define(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  Type* type = instruction.getType();
  if (instruction.isIntDivRem()) guardDivisor(builder, instruction);
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) return defineIntrinsic(builder, *intrinsic);
  if (isa<UnreachableInst>(instruction)) {
    Type* result = instruction.getFunction()->getReturnType();
    return builder.CreateRet(result->isVoidTy() ? nullptr : Constant::getNullValue(result));
  }
  if (!instruction.isCast()) return nullptr;
  Value* source = instruction.getOperand(0);
  auto cast = Instruction::CastOps(instruction.getOpcode());
  if (frontend::needsConversion(cast, source->getType(), type))
    return frontend::convert(builder, cast, source, type);
  return type->isVectorTy() != source->getType()->isVectorTy() ? splitBitCast(builder, source, type)
                                                               : nullptr;
}

// Only the native_ functions may be approximated: a GPU's quick division does not cover the range of floats.
void dropAssumptions(Instruction& instruction) {
  bool isNative = isa<FPMathOperator>(instruction) && instruction.hasApproxFunc();
  instruction.dropPoisonGeneratingAnnotations();
  instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load, LLVMContext::MD_loop});
  if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
  if (isNative && instruction.getType()->getScalarType()->isFloatTy())
    instruction.setMetadata(LLVMContext::MD_fpmath, MDBuilder(instruction.getContext()).createFPMath(2.5f));
}

bool isHint(const Instruction& instruction) {
  return isa<AssumeInst, LifetimeIntrinsic, NoAliasScopeDeclInst>(instruction);
}

}  // namespace

bool isPortable(const Function& intrinsic) {
  namespace id = Intrinsic;
  // clang-format off
  constexpr Intrinsic::ID kPortable[] = {
      id::abs, id::smin, id::smax, id::umin, id::umax, id::ctlz, id::cttz, id::ctpop, id::fshl, id::fshr,
      id::bswap, id::bitreverse, id::sadd_sat, id::uadd_sat, id::ssub_sat, id::usub_sat,
      id::sadd_with_overflow, id::uadd_with_overflow, id::ssub_with_overflow, id::usub_with_overflow,
      id::smul_with_overflow, id::umul_with_overflow, id::vector_reduce_and, id::vector_reduce_or, id::fabs,
      id::copysign, id::sqrt, id::fma, id::fmuladd, id::minnum, id::maxnum, id::minimumnum, id::maximumnum,
      id::floor, id::ceil, id::trunc, id::rint, id::round, id::roundeven, id::is_fpclass, id::fptosi_sat,
      id::fptoui_sat, id::memcpy, id::memset, id::expect, id::assume, id::lifetime_start, id::lifetime_end,
      id::experimental_noalias_scope_decl};
  // clang-format on
  return is_contained(kPortable, intrinsic.getIntrinsicID()) || nativeFunctionFor(intrinsic);
}

void defineArithmetic(Function& function) {
  for (Instruction* instruction : ir::collect<Instruction>(function)) {
    if (instruction->hasMetadata(kGuarded)) continue;
    dropAssumptions(*instruction);
    if (isHint(*instruction))
      instruction->eraseFromParent();
    else if (Value* value = define(*instruction))
      ir::replace(instruction, value);
  }
}

void finishArithmetic(Function& function) {
  for (Instruction* instruction : ir::collect<Instruction>(function)) {
    if (isHint(*instruction)) {
      instruction->eraseFromParent();
      continue;
    }
    for (Use& operand : instruction->operands())
      if (isa<UndefValue>(operand)) operand.set(Constant::getNullValue(operand->getType()));
    auto* call = dyn_cast<IntrinsicInst>(instruction);
    const char* name = call ? nativeFunctionFor(*call->getCalledFunction()) : nullptr;
    if (!name) continue;
    IRBuilder<> builder(call);
    Value* value = builder.CreateCall(
        function.getParent()->getOrInsertFunction(name, call->getFunctionType()), call->getArgOperand(0));
    if (call->getIntrinsicID() == Intrinsic::log10)
      value = builder.CreateFMul(value,
                                 ConstantFP::get(value->getType(), std::numbers::ln2 / std::numbers::ln10));
    ir::replace(call, value);
  }
}

}  // namespace rl::opencl
