#include "frontend/dxil/bitcode.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>

#include "ir/shader.h"

namespace rl::dxil {
namespace {

// Pairs a pointer to data with a value of the type that it points to.
void keepPointee(llvm::Metadata** operand, unsigned type, const llvm::GetTypeByIDTy& typeOf,
                 const llvm::GetContainedTypeIDTy& partOf) {
  llvm::Type* pointer = typeOf(type);
  llvm::Type* pointee = pointer && pointer->isPointerTy() ? typeOf(partOf(type, 0)) : nullptr;
  if (!pointee || !pointee->isAggregateType()) return;
  *operand = llvm::MDTuple::get(pointee->getContext(),
                                {*operand, llvm::ConstantAsMetadata::get(llvm::PoisonValue::get(pointee))});
}

const llvm::Constant* constantOf(const llvm::Metadata* operand) {
  return llvm::mdconst::dyn_extract_or_null<llvm::Constant>(operand);
}

}  // namespace

Result<std::unique_ptr<llvm::Module>> loadBitcode(std::span<const uint8_t> bitcode,
                                                  llvm::LLVMContext& context) {
  // DXIL's own layout aligns bytes to four, which LLVM refuses.
  llvm::ParserCallbacks callbacks(
      [](llvm::StringRef, llvm::StringRef) { return std::string(ir::kDataLayout); });
  callbacks.MDType = keepPointee;
  llvm::StringRef bytes(reinterpret_cast<const char*>(bitcode.data()), bitcode.size());
  auto module = llvm::getLazyBitcodeModule({bytes, "DXIL"}, context, false, false, std::move(callbacks));
  if (!module) return invalidInput("the DXIL bitcode is damaged: ", toString(module.takeError()));
  return std::move(*module);
}

Symbol symbolOf(const llvm::Metadata* operand) {
  Symbol symbol;
  if (const auto* pair = llvm::dyn_cast_or_null<llvm::MDTuple>(operand);
      pair && pair->getNumOperands() == 2) {
    operand = pair->getOperand(0);
    if (const llvm::Constant* model = constantOf(pair->getOperand(1))) symbol.type = model->getType();
  }
  if (const llvm::Constant* pointer = constantOf(operand))
    symbol.variable = llvm::dyn_cast<llvm::GlobalVariable>(pointer->stripPointerCasts());
  if (!symbol.type && symbol.variable) symbol.type = symbol.variable->getValueType();
  return symbol;
}

}  // namespace rl::dxil
