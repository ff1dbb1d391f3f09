// Front ends keep a vector or a structure as a list of its scalars, which are its leaves.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace rl::frontend {

using Builder = llvm::IRBuilderBase;
using Scalar = llvm::Value*;
using Leaves = llvm::SmallVector<Scalar, 4>;

inline unsigned widthOf(Scalar x) { return x->getType()->getScalarSizeInBits(); }

// Applies `function` to the leaves at each position of lists of one length.
Leaves mapLeaves(auto function, const Leaves& first, const auto&... others) {
  Leaves results;
  for (size_t i = 0; i < first.size(); ++i) results.push_back(function(first[i], others[i]...));
  return results;
}

inline Leaves join(Leaves first, llvm::ArrayRef<Scalar> second) {
  first.append(second.begin(), second.end());
  return first;
}

}  // namespace rl::frontend
