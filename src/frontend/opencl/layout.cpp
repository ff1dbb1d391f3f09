#include "frontend/opencl/layout.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

#include "ir/ops.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::opencl {
namespace {

bool holdsVector(const Type* type) { return type->isVectorTy() || any_of(type->subtypes(), holdsVector); }

Type* bytesType(LLVMContext& context, uint64_t size) {
  return ArrayType::get(Type::getInt8Ty(context), size);
}

Type* bytesFor(Type* type, const DataLayout& layout) {
  return bytesType(type->getContext(), layout.getTypeAllocSize(type));
}

// The same bytes, as a packed structure with no vector in it.
Constant* spellOut(Constant* constant, const DataLayout& layout) {
  Type* type = constant->getType();
  if (!holdsVector(type)) return constant;
  if (constant->isNullValue()) return Constant::getNullValue(bytesFor(type, layout));
  if (isa<UndefValue>(constant)) return UndefValue::get(bytesFor(type, layout));
  SmallVector<Constant*> fields;
  uint64_t end = 0;
  auto padTo = [&](uint64_t offset) {
    if (offset > end) fields.push_back(Constant::getNullValue(bytesType(type->getContext(), offset - end)));
    end = offset;
  };
  for (unsigned index = 0; Constant* element = constant->getAggregateElement(index); ++index) {
    if (auto* structure = dyn_cast<StructType>(type))
      padTo(layout.getStructLayout(structure)->getElementOffset(index));
    fields.push_back(spellOut(element, layout));
    end += layout.getTypeAllocSize(element->getType());
  }
  padTo(layout.getTypeAllocSize(type));
  return ConstantStruct::getAnon(type->getContext(), fields, true);
}

// The only attribute that the inliner needs. Others would make poison or, like noalias across a barrier, be
// untrue.
AttributeList keepByValue(AttributeList attributes, unsigned parameters, const DataLayout& layout,
                          LLVMContext& context) {
  AttributeList kept;
  for (unsigned index : seq(parameters)) {
    Type* type = attributes.getParamByValType(index);
    if (!type) continue;
    AttrBuilder byValue(context);
    byValue.addByValAttr(bytesFor(type, layout));
    byValue.addAlignmentAttr(attributes.getParamAlignment(index));
    kept = kept.addParamAttributes(context, index, byValue);
  }
  return kept;
}

void spellOut(Instruction& instruction, const DataLayout& layout) {
  if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    if (holdsVector(variable->getAllocatedType()))
      variable->setAllocatedType(bytesFor(variable->getAllocatedType(), layout));
  } else if (auto* call = dyn_cast<CallInst>(&instruction); call && !isa<MemIntrinsic>(call)) {
    call->setAttributes(keepByValue(call->getAttributes(), call->arg_size(), layout, call->getContext()));
    call->setCallingConv(CallingConv::C);
  } else if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
    if (!holdsVector(address->getSourceElementType())) return;
    IRBuilder<> builder(address);
    Value* offset = emitGEPOffset(&builder, layout, address, true);
    ir::replace(address, builder.CreatePtrAdd(address->getPointerOperand(), offset));
  }
}

}  // namespace

void adoptShaderLayout(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  convertUsersOfConstantsToInstructions(to_vector_of<Constant*>(make_pointer_range(module.globals())));
  for (GlobalVariable& variable : module.globals()) {
    variable.setAlignment(layout.getPreferredAlign(&variable));
    variable.replaceInitializer(spellOut(variable.getInitializer(), layout));
  }
  for (Function& function : module) {
    function.setCallingConv(CallingConv::C);
    if (function.isIntrinsic()) continue;
    function.setAttributes(
        keepByValue(function.getAttributes(), function.arg_size(), layout, module.getContext()));
    if (std::optional<ir::Op> op = ir::opOf(function)) ir::setAttributes(function, *op);
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      spellOut(instruction, layout);
  }
  module.setDataLayout(ir::kDataLayout);
  module.setTargetTriple({});
}

}  // namespace rl::opencl
