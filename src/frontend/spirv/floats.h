// Floating-point formulas on leaves. Matrices are lists of columns.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// For one instruction, which decides how its operations round, and whether they may be fused.
class Floats {
 public:
  explicit Floats(Translator& t);

  Scalar add(Scalar x, Scalar y) const;
  Scalar sub(Scalar x, Scalar y) const;
  Scalar mul(Scalar x, Scalar y) const;
  Scalar fma(Scalar x, Scalar y, Scalar addend) const;
  Scalar reciprocal(Scalar x) const { return b_.CreateFDiv(number(1, x), x); }
  Scalar sqrt(Scalar x) const { return b_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x); }
  // Of the same type as `model`.
  static Scalar number(double value, Scalar model) { return llvm::ConstantFP::get(model->getType(), value); }

  Scalar dot(llvm::ArrayRef<Scalar> x, llvm::ArrayRef<Scalar> y) const;
  Leaves scale(const Leaves& x, Scalar factor) const;
  Leaves sub(const Leaves& x, const Leaves& y) const;
  Scalar determinant(const Leaves& matrix, size_t order) const;
  Leaves inverse(const Leaves& matrix, size_t order) const;

 private:
  Scalar cofactor(const Leaves& matrix, size_t order, size_t column, size_t row) const;

  Translator& t_;
  llvm::IRBuilderBase& b_;
  llvm::FastMathFlags flags_;
};

}  // namespace rl::spirv
