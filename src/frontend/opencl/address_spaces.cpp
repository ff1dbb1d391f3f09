#include "frontend/opencl/address_spaces.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "frontend/opencl/local_memory.h"
#include "frontend/opencl/reflection.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::opencl {
namespace {

class Flattener final : public ValueMapTypeRemapper, public ValueMaterializer {
 public:
  Type* remapType(Type* type) override {
    if (type->isPointerTy() || type->isTargetExtTy()) return PointerType::getUnqual(type->getContext());
    auto parts = map_to_vector(type->subtypes(), [&](Type* part) { return remapType(part); });
    if (equal(parts, type->subtypes())) return type;
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    if (auto* vector = dyn_cast<VectorType>(type)) return VectorType::get(parts[0], vector);
    if (auto* structure = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, structure->isPacked());
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
  }

  Value* materialize(Value* value) override {
    if (isa<ConstantTargetNone>(value)) return Constant::getNullValue(remapType(value->getType()));
    auto* cast = dyn_cast<AddrSpaceCastOperator>(value);
    return cast && isa<Constant>(value) ? mapper().mapValue(*cast->getPointerOperand()) : nullptr;
  }

  void declare(GlobalVariable& variable) {
    auto* flat = new GlobalVariable(*variable.getParent(), remapType(variable.getValueType()),
                                    variable.isConstant(), GlobalValue::InternalLinkage, nullptr, "", nullptr,
                                    GlobalValue::NotThreadLocal, 0);
    flat->takeName(&variable);
    flat->setAlignment(variable.getAlign());
    flat->setAttributes(variable.getAttributes());
    if (variable.getAddressSpace() == kLocalSpace) flat->addAttribute(kLocalVariable);
    values_[&variable] = flat;
  }

  void declare(Function& function) {
    auto* type = cast<FunctionType>(remapType(function.getFunctionType()));
    // takeName would not make an intrinsic of it.
    std::string name = function.getName().str();
    function.setName("");
    Function* flat = Function::Create(type, function.getLinkage(), name, function.getParent());
    flat->setAttributes(function.getAttributes());
    flat->setSubprogram(function.getSubprogram());
    values_[&function] = flat;
    for (auto [parameter, flatParameter] : zip(function.args(), flat->args()))
      values_[&parameter] = &flatParameter;
  }

  void define(GlobalVariable& variable) {
    cast<GlobalVariable>(values_[&variable])
        ->setInitializer(mapper().mapConstant(*variable.getInitializer()));
  }

  void define(Function& function) {
    auto* flat = cast<Function>(values_[&function]);
    for (LoadInst* load : ir::collect<LoadInst>(function))
      if (load->getPointerAddressSpace() == kConstantSpace && !load->isVolatile())
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
    flat->splice(flat->end(), &function);
    for (Instruction& instruction : instructions(flat)) mapper().remapInstruction(instruction);
    for (AddrSpaceCastInst* cast : ir::collect<AddrSpaceCastInst>(*flat)) {
      cast->replaceAllUsesWith(cast->getOperand(0));
      cast->eraseFromParent();
    }
  }

 private:
  ValueMapper mapper() { return {values_, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, this, this}; }

  ValueToValueMapTy values_;
};

void erase(ArrayRef<GlobalObject*> objects) {
  for (GlobalObject* object : objects)
    if (auto* variable = dyn_cast<GlobalVariable>(object)) variable->setInitializer(nullptr);
  for (GlobalObject* object : objects) {
    object->removeDeadConstantUsers();
    object->eraseFromParent();
  }
}

}  // namespace

void flattenAddressSpaces(Module& module) {
  SmallVector<GlobalObject*> all(make_pointer_range(module.global_objects()));
  SmallVector<GlobalVariable*> variables(make_pointer_range(module.globals()));
  SmallVector<Function*> functions(make_pointer_range(module));
  {
    Flattener flattener;
    for (GlobalVariable* variable : variables) flattener.declare(*variable);
    for (Function* function : functions) flattener.declare(*function);
    for (GlobalVariable* variable : variables) flattener.define(*variable);
    for (Function* function : functions) flattener.define(*function);
  }
  erase(all);
  for (Function& function : make_early_inc_range(module)) {
    if (std::optional<Function*> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
      function.replaceAllUsesWith(*renamed);
      function.eraseFromParent();
    }
  }
}

}  // namespace rl::opencl
