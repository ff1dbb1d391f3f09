#include "frontend/common/powers.h"

#include <bit>

#include "frontend/common/reals.h"

namespace rl::frontend {

Scalar powerBySquaring(Builder& b, Scalar base, Scalar exponent) {
  constexpr double kLargest = 256;
  auto* constant = llvm::dyn_cast<llvm::ConstantFP>(exponent);
  double value = constant && constant->getValue().isInteger() ? constant->getValue().convertToDouble() : 0;
  if (value < 1 || value > kLargest) return nullptr;
  auto whole = static_cast<uint32_t>(value);
  Scalar size = magnitude(b, base), product = size;
  for (uint32_t bit = std::bit_floor(whole) / 2; bit != 0; bit /= 2) {
    product = b.CreateFMul(product, product);
    if (whole & bit) product = b.CreateFMul(product, size);
  }
  llvm::Type* type = base->getType();
  return b.CreateSelect(b.CreateFCmpOLT(base, llvm::ConstantFP::getZero(type)),
                        llvm::ConstantFP::getQNaN(type), product);
}

}  // namespace rl::frontend
