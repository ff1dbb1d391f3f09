#include "frontend/spirv/floats.h"

#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

Leaves transpose(const Leaves& matrix, size_t rows) {
  Leaves result;
  for (size_t row = 0; row < rows; ++row)
    for (size_t i = row; i < matrix.size(); i += rows) result.push_back(matrix[i]);
  return result;
}

size_t rowsOf(Translator& t, unsigned word) { return t.value(word, Kind::Matrix).type->element->count; }

// The first operand has `rows` rows; the shape of the second follows.
Leaves multiply(Translator& t, size_t rows) {
  Floats floats(t);
  Leaves left = transpose(t.numbers(3, Number::Float), rows);
  Leaves right = t.leavesOf(4, left[0]->getType(), 0);
  size_t inner = left.size() / rows;
  require(right.size() % inner == 0, "the operands' shapes do not fit");
  Leaves result;
  for (size_t column = 0; column < right.size(); column += inner)
    for (size_t row = 0; row < left.size(); row += inner)
      result.push_back(
          floats.dot(llvm::ArrayRef(left).slice(row, inner), llvm::ArrayRef(right).slice(column, inner)));
  return result;
}

}  // namespace

Floats::Floats(Translator& t) : t_(t), b_(t.b) {
  flags_.setAllowContract(!t.binary.decoration(t.word(2), spv::Decoration::NoContraction));
}

Scalar Floats::add(Scalar x, Scalar y) const {
  return roundsTowardsZero(t_, x->getType()) ? addTowardsZero(t_, x, y) : b_.CreateFAddFMF(x, y, flags_);
}

Scalar Floats::sub(Scalar x, Scalar y) const {
  return roundsTowardsZero(t_, x->getType()) ? add(x, b_.CreateFNeg(y)) : b_.CreateFSubFMF(x, y, flags_);
}

Scalar Floats::mul(Scalar x, Scalar y) const {
  return roundsTowardsZero(t_, x->getType()) ? multiplyTowardsZero(t_, x, y) : b_.CreateFMulFMF(x, y, flags_);
}

Scalar Floats::fma(Scalar x, Scalar y, Scalar addend) const {
  return roundsTowardsZero(t_, x->getType()) ? add(mul(x, y), addend) : b_.CreateFMA(x, y, addend);
}

Scalar Floats::dot(llvm::ArrayRef<Scalar> x, llvm::ArrayRef<Scalar> y) const {
  Scalar sum = mul(x[0], y[0]);
  for (size_t i = 1; i < x.size(); ++i) sum = add(sum, mul(x[i], y[i]));
  return sum;
}

Leaves Floats::scale(const Leaves& x, Scalar factor) const {
  return mapLeaves([&](Scalar leaf) { return mul(leaf, factor); }, x);
}

Leaves Floats::sub(const Leaves& x, const Leaves& y) const {
  return mapLeaves([&](Scalar first, Scalar second) { return sub(first, second); }, x, y);
}

Scalar Floats::cofactor(const Leaves& matrix, size_t order, size_t column, size_t row) const {
  Leaves minor;
  for (auto [i, leaf] : llvm::enumerate(matrix))
    if (i / order != column && i % order != row) minor.push_back(leaf);
  Scalar value = determinant(minor, order - 1);
  return (column + row) % 2 ? b_.CreateFNeg(value) : value;
}

Scalar Floats::determinant(const Leaves& matrix, size_t order) const {
  if (order == 1) return matrix[0];
  Leaves cofactors;
  for (size_t row = 0; row < order; ++row) cofactors.push_back(cofactor(matrix, order, 0, row));
  return dot(cofactors, matrix);
}

Leaves Floats::inverse(const Leaves& matrix, size_t order) const {
  Leaves cofactors;
  for (size_t i = 0; i < matrix.size(); ++i)
    cofactors.push_back(cofactor(matrix, order, i / order, i % order));
  Scalar factor = reciprocal(dot(llvm::ArrayRef(cofactors).take_front(order), matrix));
  return scale(transpose(cofactors, order), factor);
}

bool translateLinearAlgebra(Translator& t) {
  switch (t.opcode()) {
    case Op::OpVectorTimesScalar:
    case Op::OpMatrixTimesScalar: {
      Leaves operand = t.numbers(3, Number::Float);
      t.define(Floats(t).scale(operand, t.scalar(4, operand[0]->getType())));
      break;
    }
    case Op::OpDot:
    case Op::OpVectorTimesMatrix:
      t.define(multiply(t, 1));
      break;
    case Op::OpMatrixTimesVector:
    case Op::OpMatrixTimesMatrix:
      t.define(multiply(t, rowsOf(t, 3)));
      break;
    case Op::OpOuterProduct:
      t.define(multiply(t, t.numbers(3, Number::Float).size()));
      break;
    case Op::OpTranspose: {
      size_t rows = rowsOf(t, 3);
      t.define(transpose(t.value(3).leaves, rows));
      break;
    }
    default:
      return false;
  }
  return true;
}

}  // namespace rl::spirv
