#include "frontend/opencl/printing.h"

#include <llvm/Analysis/ConstantFolding.h>

#include "frontend/opencl/calls.h"
#include "frontend/opencl/launch.h"
#include "frontend/opencl/reflection.h"
#include "frontend/opencl/refusals.h"
#include "frontend/opencl/work_items.h"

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
  SmallVector<Value*> slots{createGlobalLinearId(builder), nullptr};
  for (Value* argument : call.args()) {
    auto* vector = dyn_cast<FixedVectorType>(argument->getType());
    for (unsigned lane : seq(vector ? vector->getNumElements() : 1))
      slots.push_back(
          createSlot(builder, vector ? builder.CreateExtractElement(argument, lane) : argument, strings));
  }
  if (slots.size() > kPrintHeaderSlots + kMaxPrintValues) return nullptr;
  slots[offsetof(PrintHeader, values) / sizeof(uint64_t)] =
      builder.getInt64(slots.size() - kPrintHeaderSlots);

  Type* slot = builder.getInt64Ty();
  Value* buffer = builder.CreateIntToPtr(createRootRead(builder, offsetof(LaunchWords, printBuffer), slot),
                                         builder.getPtrTy());
  Value* start = builder.CreateAtomicRMW(AtomicRMWInst::Add, buffer, builder.getInt64(slots.size()), {},
                                         AtomicOrdering::Monotonic);
  Value* isLost = builder.CreateICmpUGE(start, builder.getInt64(kPrintCapacity));
  Value* record = builder.CreateGEP(slot, buffer,
                                    builder.CreateSelect(isLost, builder.getInt64(kPrintDiscardSlot), start));
  for (auto [index, value] : enumerate(slots))
    builder.CreateStore(value, builder.CreateConstGEP1_64(slot, record, 1 + index));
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
      if (!result) failure = unsupported(placeOf(call), "printf is limited to ", kMaxPrintValues, " values");
      return result;
    });
  if (failure) return *failure;
  return bytes;
}

}  // namespace rl::opencl
