#include "passes/push_sums.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include "ir/ops.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rl::passes {
namespace {

constexpr unsigned kMaxDepth = 12;

// Sees through bit casts, and the elements of a wider read.
std::optional<uint32_t> singleWordOf(Value* value) {
  if (value->getType()->getPrimitiveSizeInBits() != 32) return std::nullopt;
  match(value, m_BitCast(m_Value(value)));
  Value* vector = nullptr;
  uint64_t element = 0;
  if (!match(value, m_ExtractElt(m_Value(vector), m_ConstantInt(element)))) return rootWordOf(*value);
  match(vector, m_BitCast(m_Value(vector)));
  std::optional<uint32_t> first = rootWordOf(*vector);
  if (!first || element >= vector->getType()->getPrimitiveSizeInBits() / 32) return std::nullopt;
  return *first + element;
}

// Whether `low` is the sum of two values, and `carry` what that sum loses.
bool matchAddWithCarry(Value* low, Value* carry, Value*& first, Value*& second) {
  if (Value* both = nullptr; match(low, m_ExtractValue<0>(m_Value(both))))
    return match(both, m_Intrinsic<Intrinsic::uadd_with_overflow>(m_Value(first), m_Value(second))) &&
           match(carry, m_ExtractValue<1>(m_Specific(both)));
  if (!match(low, m_Add(m_Value(first), m_Value(second)))) return false;
  auto operand = m_CombineOr(m_Specific(first), m_Specific(second));
  const APInt* constant = nullptr;
  return match(carry, m_SpecificICmp(ICmpInst::ICMP_ULT, m_Specific(low), operand)) ||
         match(carry, m_SpecificICmp(ICmpInst::ICMP_UGT, operand, m_Specific(low))) ||
         (match(second, m_APInt(constant)) &&
          match(carry, m_SpecificICmp(ICmpInst::ICMP_UGT, m_Specific(first), m_SpecificInt(~*constant))));
}

// Each method adds a term to the sum, and fails if it has no place there.
class AddressSplitter {
 public:
  explicit AddressSplitter(const DataLayout& layout) : layout_(layout) {}

  bool addWide(Value* value, unsigned depth) {
    if (++depth > kMaxDepth || layout_.getTypeSizeInBits(value->getType()) != 64) return false;
    if (auto* constant = dyn_cast<ConstantInt>(value)) return addConstant(constant->getZExtValue());
    if (std::optional<uint32_t> word = rootWordOf(*value)) return addBase(*word);
    if (auto* element = dyn_cast<GEPOperator>(value)) return addElement(*element, depth);
    if (auto* cast = dyn_cast<CastInst>(value); cast && cast->isNoopCast(layout_))
      return addWide(cast->getOperand(0), depth);
    Value *first = nullptr, *second = nullptr;
    if (match(value, m_ZExtOrSExt(m_Value(first)))) return addNarrow(first, isa<SExtInst>(value), depth);
    if (matchHalves(value, first, second)) return addHalves(first, second, depth);
    return match(value, m_AddLike(m_Value(first), m_Value(second))) && addWide(first, depth) &&
           addWide(second, depth);
  }

  const RootSum& sum() const { return sum_; }

 private:
  static bool matchHalves(Value* value, Value*& low, Value*& high) {
    auto upper = m_Shl(m_ZExt(m_Value(high)), m_SpecificInt(32));
    if (isa<InsertElementInst>(value)) {
      low = findScalarElement(value, 0);
      high = findScalarElement(value, 1);
    } else if (!match(value, m_c_Or(upper, m_ZExt(m_Value(low))))) {
      return false;
    }
    return low && high && low->getType()->isIntegerTy(32) && high->getType()->isIntegerTy(32);
  }

  bool addConstant(uint64_t constant) {
    sum_.constant += constant;
    return true;
  }

  bool addBase(uint32_t word) { return !std::exchange(sum_.baseWord, word); }

  bool addElement(GEPOperator& element, unsigned depth) {
    SmallMapVector<Value*, APInt, 4> scales;
    APInt constant(64, 0);
    if (!element.collectOffset(layout_, 64, scales, constant)) return false;
    for (auto& [index, scale] : scales)
      if (!scale.isOne() ||
          !(index->getType()->isIntegerTy(64) ? addWide(index, depth) : addNarrow(index, true, depth)))
        return false;
    return addConstant(constant.getZExtValue()) && addWide(element.getPointerOperand(), depth);
  }

  // A 32-bit sum can be extended term by term only if it does not wrap round.
  bool addNarrow(Value* value, bool isSigned, unsigned depth) {
    if (++depth > kMaxDepth || !value->getType()->isIntegerTy(32)) return false;
    if (auto* constant = dyn_cast<ConstantInt>(value))
      return addConstant(isSigned ? constant->getSExtValue() : constant->getZExtValue());
    if (std::optional<uint32_t> word = singleWordOf(value)) {
      sum_.hasSignedOffset = isSigned;
      return !std::exchange(sum_.offsetWord, word);
    }
    Value *first = nullptr, *second = nullptr;
    return (isSigned ? match(value, m_NSWAddLike(m_Value(first), m_Value(second)))
                     : match(value, m_NUWAddLike(m_Value(first), m_Value(second)))) &&
           addNarrow(first, isSigned, depth) && addNarrow(second, isSigned, depth);
  }

  bool addHalves(Value* low, Value* high, unsigned depth) {
    if (++depth > kMaxDepth) return false;
    if (std::optional<uint32_t> word = singleWordOf(low)) {
      if (singleWordOf(high) == *word + 1) return addBase(*word);
    }
    Value *rest = nullptr, *carry = nullptr, *first = nullptr, *second = nullptr;
    if (uint64_t constant = 0; match(high, m_c_Add(m_Value(rest), m_ConstantInt(constant))))
      return addConstant(constant << 32) && addHalves(low, rest, depth);
    if (!match(high, m_c_Add(m_Value(rest), m_ZExt(m_Value(carry)))) ||
        !matchAddWithCarry(low, carry, first, second))
      return false;
    RootSum before = sum_;
    if (addHalves(first, rest, depth) && addNarrow(second, false, depth)) return true;
    sum_ = before;
    return addHalves(second, rest, depth) && addNarrow(first, false, depth);
  }

  const DataLayout& layout_;
  RootSum sum_;
};

// step * (word / alignment) + constant. Both stay far from overflowing.
struct Linear {
  std::optional<uint32_t> word;
  int64_t step = 0, constant = 0;

  // Whether these bits are the constant's alone.
  bool isConstantIn(uint64_t bits) const { return step % int64_t(NextPowerOf2(bits)) == 0; }
};

std::optional<Linear> combine(unsigned opcode, Linear left, int64_t right) {
  switch (opcode) {
    case Instruction::Add:
      return Linear{left.word, left.step, left.constant + right};
    case Instruction::Mul:
      return Linear{left.word, left.step * right, left.constant * right};
    case Instruction::Shl:
      if (!isUInt<5>(right)) return std::nullopt;
      return combine(Instruction::Mul, left, int64_t(1) << right);
    case Instruction::LShr:
      if (!isUInt<5>(right) || left.constant < 0 || !left.isConstantIn(maskTrailingOnes<uint64_t>(right)))
        return std::nullopt;
      return Linear{left.word, left.step >> right, left.constant >> right};
    case Instruction::And:
      if (right >= 0 || !left.isConstantIn(~right)) return std::nullopt;
      return Linear{left.word, left.step, left.constant & right};
    case Instruction::Or:
      if (right < 0 || !left.isConstantIn(right)) return std::nullopt;
      return Linear{left.word, left.step, left.constant | right};
    default:
      return std::nullopt;
  }
}

std::optional<Linear> linearOf(Value* value, uint32_t alignment, unsigned depth) {
  if (++depth > kMaxDepth || value->getType()->getScalarSizeInBits() < 32) return std::nullopt;
  if (std::optional<uint32_t> word = singleWordOf(value)) return Linear{word, alignment};
  if (!value->getType()->isIntegerTy()) return std::nullopt;
  if (isa<ZExtInst, SExtInst, TruncInst>(value))
    return linearOf(cast<CastInst>(value)->getOperand(0), alignment, depth);
  Value* left = nullptr;
  const APInt* right = nullptr;
  auto* operation = dyn_cast<BinaryOperator>(value);
  if (!operation || !(operation->isCommutative() ? match(value, m_c_BinOp(m_Value(left), m_APInt(right)))
                                                 : match(value, m_BinOp(m_Value(left), m_APInt(right)))))
    return std::nullopt;
  std::optional<Linear> result = linearOf(left, alignment, depth);
  if (!result || !right->isSignedIntN(32)) return std::nullopt;
  result = combine(operation->getOpcode(), *result, right->getSExtValue());
  return result && isInt<32>(result->step) && isInt<32>(result->constant) ? result : std::nullopt;
}

}  // namespace

std::optional<uint32_t> rootWordOf(const Value& read) {
  if (ir::opOf(read) != ir::Op::RootGlobal) return std::nullopt;
  auto* index = dyn_cast<ConstantInt>(cast<CallInst>(read).getArgOperand(0));
  return index ? std::optional<uint32_t>(index->getZExtValue()) : std::nullopt;
}

std::optional<RootSum> splitRootAddress(Value* address, const DataLayout& layout) {
  AddressSplitter splitter(layout);
  if (!splitter.addWide(address, 0) || !splitter.sum().baseWord) return std::nullopt;
  return splitter.sum();
}

std::optional<RootSum> splitRootOffset(Value* offset, uint32_t alignment) {
  if (auto* constant = dyn_cast<ConstantInt>(offset)) return RootSum{.constant = constant->getZExtValue()};
  std::optional<Linear> linear = linearOf(offset, alignment, 0);
  if (!linear || linear->step != alignment) return std::nullopt;
  return RootSum{.offsetWord = linear->word, .constant = uint64_t(linear->constant)};
}

}  // namespace rl::passes
