#include "frontend/dxil/instructions.h"

#include "frontend/common/memory.h"
#include "frontend/common/reals.h"
#include "frontend/dxil/pointers.h"

namespace rl::dxil {
namespace {

using llvm::Instruction;

// DXC marks as `fast` all that is not `precise`. Of that licence only fusing is taken, so that NaN and
// infinity stay what they are.
Scalar floatOperation(Builder& b, const llvm::BinaryOperator& source, Scalar x, Scalar y) {
  if (source.getOpcode() == Binop::FDiv) return b.CreateFDiv(x, y);
  if (source.getOpcode() == Binop::FRem)
    return b.CreateFSub(x,
                        b.CreateFMul(y, b.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, b.CreateFDiv(x, y))));
  llvm::FastMathFlags flags;
  flags.setAllowContract(source.hasAllowContract());
  return b.CreateBinOpFMF(source.getOpcode(), x, y, flags);
}

Leaves binary(Translator& t, const llvm::BinaryOperator& source) {
  auto apply = [&](Scalar x, Scalar y) {
    if (x->getType()->isFloatingPointTy()) return floatOperation(t.b, source, x, y);
    if (source.isIntDivRem()) return divideOrOnes(t.b, source.getOpcode(), x, y);
    return source.isShift() ? shifted(t.b, source.getOpcode(), x, y)
                            : t.b.CreateBinOp(source.getOpcode(), x, y);
  };
  Leaves first = t.flushed(t.numbers(source.getOperand(0)));
  return t.flushed(mapLeaves(apply, first, t.flushed(t.numbers(source.getOperand(1)))));
}

Leaves compare(Translator& t, const llvm::CmpInst& source) {
  Leaves first = t.flushed(t.numbers(source.getOperand(0)));
  return mapLeaves([&](Scalar x, Scalar y) { return t.b.CreateCmp(source.getPredicate(), x, y); }, first,
                   t.flushed(t.numbers(source.getOperand(1))));
}

Meaning cast(Translator& t, const llvm::CastInst& source) {
  bool isBitCast = source.getOpcode() == Instruction::BitCast;
  if (isBitCast && source.getSrcTy() == source.getDestTy()) return t.meaningOf(source.getOperand(0));
  if (source.getSrcTy()->isPtrOrPtrVectorTy() || source.getDestTy()->isPtrOrPtrVectorTy())
    refuse("a pointer cast");
  Leaves operand = t.numbers(source.getOperand(0));
  llvm::Type* type = leafTypesOf(source.getType())[0];
  if (isBitCast) {
    require(!type->isIntegerTy(1) && widthOf(operand[0]) > 1, "Booleans have no bits");
    return reinterpret(t.b, operand, type);
  }
  return t.flushed(
      mapLeaves([&](Scalar x) { return convert(t.b, source.getOpcode(), x, type); }, t.flushed(operand)));
}

Meaning select(Translator& t, const llvm::SelectInst& source) {
  Leaves conditions = t.numbers(source.getCondition());
  Meaning chosen = t.meaningOf(source.getTrueValue());
  Meaning other = t.meaningOf(source.getFalseValue());
  requireOneOrigin(chosen, other);
  conditions.resize(chosen.leaves.size(), conditions[0]);
  chosen.leaves =
      mapLeaves([&](Scalar condition, Scalar x, Scalar y) { return t.b.CreateSelect(condition, x, y); },
                conditions, chosen.leaves, other.leaves);
  chosen.bounds = {};
  return chosen;
}

Scalar isElement(Translator& t, const llvm::Value* index, size_t element) {
  return t.b.CreateICmpEQ(t.b.CreateZExtOrTrunc(t.scalar(index), t.b.getInt32Ty()), t.i32(element));
}

Scalar choose(Builder& b, Scalar condition, Scalar x, Scalar y) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? x : y;
  return b.CreateSelect(condition, x, y);
}

Scalar extractElement(Translator& t, const llvm::ExtractElementInst& source) {
  Scalar result = zeroOf(source.getType())[0];
  for (auto [index, leaf] : llvm::enumerate(t.numbers(source.getVectorOperand())))
    result = choose(t.b, isElement(t, source.getIndexOperand(), index), leaf, result);
  return result;
}

Leaves insertElement(Translator& t, const Instruction& source) {
  Leaves leaves = t.numbers(source.getOperand(0));
  Scalar element = t.scalar(source.getOperand(1));
  for (auto [index, leaf] : llvm::enumerate(leaves))
    leaf = choose(t.b, isElement(t, source.getOperand(2), index), element, leaf);
  return leaves;
}

Leaves shuffleVector(Translator& t, const llvm::ShuffleVectorInst& source) {
  Leaves first = t.numbers(source.getOperand(0));
  Leaves both = join(first, t.numbers(source.getOperand(1)));
  Leaves result = zeroOf(source.getType());
  for (auto [leaf, index] : llvm::zip(result, source.getShuffleMask()))
    if (index >= 0) leaf = both[index];
  return result;
}

Leaves extractValue(Translator& t, const llvm::ExtractValueInst& source) {
  Leaves whole = t.numbers(source.getAggregateOperand());
  size_t first = firstLeafOf(source.getAggregateOperand()->getType(), source.getIndices());
  return Leaves(llvm::ArrayRef(whole).slice(first, leafTypesOf(source.getType()).size()));
}

Leaves insertValue(Translator& t, const llvm::InsertValueInst& source) {
  Leaves leaves = t.numbers(source.getAggregateOperand());
  llvm::copy(t.numbers(source.getInsertedValueOperand()),
             leaves.begin() + firstLeafOf(source.getType(), source.getIndices()));
  return leaves;
}

}  // namespace

Meaning translateInstruction(Translator& t, const Instruction& instruction) {
  if (const auto* source = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) return binary(t, *source);
  if (const auto* source = llvm::dyn_cast<llvm::CmpInst>(&instruction)) return compare(t, *source);
  if (const auto* source = llvm::dyn_cast<llvm::CastInst>(&instruction)) return cast(t, *source);
  switch (instruction.getOpcode()) {
    case Instruction::Select:
      return select(t, llvm::cast<llvm::SelectInst>(instruction));
    case Instruction::ExtractElement:
      return extractElement(t, llvm::cast<llvm::ExtractElementInst>(instruction));
    case Instruction::InsertElement:
      return insertElement(t, instruction);
    case Instruction::ShuffleVector:
      return shuffleVector(t, llvm::cast<llvm::ShuffleVectorInst>(instruction));
    case Instruction::ExtractValue:
      return extractValue(t, llvm::cast<llvm::ExtractValueInst>(instruction));
    case Instruction::InsertValue:
      return insertValue(t, llvm::cast<llvm::InsertValueInst>(instruction));
    case Instruction::Alloca:
      return localVariable(t, llvm::cast<llvm::AllocaInst>(instruction));
    case Instruction::GetElementPtr:
      return advance(t, t.meaningOf(instruction.getOperand(0)), llvm::cast<llvm::GEPOperator>(instruction));
    case Instruction::Load:
    case Instruction::Store:
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
      return access(t, instruction);
    default:
      refuse("the instruction");
  }
}

Scalar divideOrOnes(Builder& b, Binop opcode, Scalar x, Scalar y) {
  Scalar result = divide(b, opcode, x, y);
  return choose(b, b.CreateIsNull(y), llvm::Constant::getAllOnesValue(y->getType()), result);
}

void requireOneOrigin(const Meaning& first, const Meaning& second) {
  if (first.variable != second.variable) refuse("a pointer that may be to either of two variables");
  if (first.resource != second.resource) refuse("a handle that may be of either of two resources");
}

}  // namespace rl::dxil
