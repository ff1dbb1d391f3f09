#include "frontend/opencl/printing.h"

#include <llvm/Analysis/ConstantFolding.h>

#include "frontend/opencl/calls.h"
#include "frontend/opencl/reflection.h"
#include "frontend/opencl/refusals.h"
#include "frontend/opencl/root_words.h"
#include "frontend/opencl/work_items.h"
#include "ir/print_buffer.h"
#include "ir/print_format.h"

using namespace llvm;

namespace rl::opencl {
namespace {

bool holdsCharacters(const GlobalVariable& variable) {
  Type* type = variable.getValueType();
  while (type->isArrayTy()) type = type->getArrayElementType();
  return variable.getAddressSpace() == kConstantSpace && type->isIntegerTy(8);
}

GlobalVariable* poolStrings(Module& module, std::string& bytes) {
  SmallVector<std::pair<GlobalVariable*, uint64_t>> members;
  Align alignment;
  for (GlobalVariable& variable : make_filter_range(module.globals(), holdsCharacters)) {
    Constant* content = ReadByteArrayFromGlobal(&variable, 0);
    if (!content) continue;
    alignment = std::max(alignment, variable.getAlign().valueOrOne());
    bytes.resize(alignTo(bytes.size(), variable.getAlign().valueOrOne()));
    members.emplace_back(&variable, bytes.size());
    if (auto* text = dyn_cast<ConstantDataArray>(content))
      bytes += text->getRawDataValues();
    else
      bytes.append(content->getType()->getArrayNumElements(), '\0');
  }
  IRBuilder<> builder(module.getContext());
  Constant* content = ConstantDataArray::getString(module.getContext(), bytes);
  auto* pool = new GlobalVariable(module, content->getType(), true, GlobalValue::InternalLinkage, content,
                                  "strings", nullptr, GlobalValue::NotThreadLocal, kConstantSpace);
  pool->setAlignment(alignment);
  for (auto [variable, offset] : members) {
    variable->replaceAllUsesWith(ir::createOffset(builder, pool, offset));
    variable->eraseFromParent();
  }
  return pool;
}

Value* createSlot(IRBuilderBase& builder, Value* scalar, GlobalVariable* strings) {
  Type* slot = builder.getInt64Ty();
  if (scalar->getType()->isIntegerTy()) return builder.CreateSExtOrTrunc(scalar, slot);
  if (scalar->getType()->isFloatingPointTy())
    return builder.CreateBitCast(builder.CreateFPExt(scalar, builder.getDoubleTy()), slot);
  if (!scalar->getType()->isPointerTy()) return builder.getInt64(0);
  Value* address = builder.CreatePtrToInt(scalar, slot);
  if (scalar->getType() != strings->getType()) return address;
  return builder.CreateSub(address, builder.CreatePtrToInt(strings, slot));
}

// Null if there are too many values.
Value* createRecord(IRBuilderBase& builder, CallInst& call, GlobalVariable* strings) {
  SmallVector<Value*> slots;  // the format first
  for (Value* argument : call.args()) {
    auto* vector = dyn_cast<FixedVectorType>(argument->getType());
    for (unsigned lane : seq(vector ? vector->getNumElements() : 1))
      slots.push_back(
          createSlot(builder, vector ? builder.CreateExtractElement(argument, lane) : argument, strings));
  }
  if (slots.empty() || slots.size() > 1 + ir::kMaxPrintValues) return nullptr;
  Value* buffer = createRootPointer(builder, offsetof(LaunchWords, printBuffer));
  Value* isLost = ir::createPrintRecord(builder, buffer, createGlobalLinearId(builder), slots[0],
                                        std::span(slots).subspan(1));
  return builder.CreateSExt(isLost, call.getType());
}

}  // namespace

Result<std::string> lowerPrinting(Module& module) {
  std::string bytes;
  if (!module.getFunction("printf")) return bytes;
  GlobalVariable* strings = poolStrings(module, bytes);
  std::optional<Error> failure;
  for (Function& function : module)
    lowerBuiltinCalls(function, [&](IRBuilderBase& builder, CallInst& call, StringRef name) -> Value* {
      if (name != "printf" || !call.getFunctionType()->isVarArg()) return nullptr;
      Value* result = createRecord(builder, call, strings);
      if (!result)
        failure = unsupported(placeOf(call), "printf is limited to ", ir::kMaxPrintValues, " values");
      return result;
    });
  if (failure) return *failure;
  return bytes;
}

std::string formatRecords(std::span<const uint64_t> slots, std::string_view strings) {
  std::string text;
  for (const ir::PrintRecord& record : ir::printRecordsIn(slots))
    text += ir::formatValues(ir::stringAt(strings, record.format), record.values, strings);
  return text;
}

}  // namespace rl::opencl
