#pragma once

#include "cpu/codegen/divergence.h"
#include "cpu/codegen/wide_builder.h"

namespace rl::cpu {

// What each value of the scalar function has become: a wide value if it varies, and otherwise a scalar.
class WideValues {
 public:
  WideValues(WideBuilder& builder, const Divergence& divergence)
      : builder_(builder), divergence_(divergence) {}

  void set(const llvm::Value* original, llvm::Value* value) { values_[original] = value; }
  bool has(const llvm::Value* original) const { return values_.contains(original); }

  llvm::Value* get(llvm::Value* original) const { return values_.lookup_or(original, original); }
  llvm::Value* wide(llvm::Value* original) const {
    return divergence_.varies(original) ? get(original) : builder_.splat(get(original));
  }

 private:
  WideBuilder& builder_;
  const Divergence& divergence_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> values_;
};

}  // namespace rl::cpu
