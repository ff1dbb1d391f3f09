#include "frontend/dxil/translator.h"

#include "frontend/common/reals.h"
#include "frontend/dxil/pointers.h"

namespace rl::dxil {

Translator::Translator(const Metadata& metadata, const EntryPoint& entry, Code code, Binder& binder,
                       llvm::Function& draft)
    : ShaderWriter(draft),
      metadata(metadata),
      entry(entry),
      stage(*entry.stage),
      code(std::move(code)),
      binder(binder),
      layout(draft.getDataLayout(), metadata.hasNative16Bits),
      lines(draft) {}

bool Translator::isKnown(const llvm::Value* value) const {
  return llvm::isa<llvm::Constant>(value) || locals->contains(value);
}

Meaning Translator::meaningOf(const llvm::Value* value) {
  require(isKnown(value), "an operand has no value");
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant ? meaningOfConstant(*constant, 0) : locals->at(value);
}

Meaning Translator::meaningOfConstant(const llvm::Constant& constant, unsigned depth) {
  if (!constant.getType()->isPointerTy()) return leavesOf(constant);
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant)) {
    if (!globals_.contains(variable)) globals_[variable] = globalVariable(*this, *variable);
    return globals_.at(variable);
  }
  const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&constant);
  if (!step || depth > kMaxCallDepth) refuse("a constant pointer to anything but a variable");
  return advance(*this, meaningOfConstant(*llvm::cast<llvm::Constant>(step->getPointerOperand()), depth + 1),
                 *step);
}

Leaves Translator::numbers(const llvm::Value* value) {
  Meaning meaning = meaningOf(value);
  require(meaning.isNumbers(), "a pointer or a handle is used as a number");
  return meaning.leaves;
}

Scalar Translator::scalar(const llvm::Value* value) {
  Leaves leaves = numbers(value);
  require(leaves.size() == 1, "an operand is not a scalar");
  return leaves[0];
}

Leaves Translator::flushed(const Leaves& leaves) {
  if (!flushesDenormals) return leaves;
  return mapLeaves([&](Scalar x) { return x->getType()->isFloatTy() ? flushDenormal(b, x) : x; }, leaves);
}

}  // namespace rl::dxil
