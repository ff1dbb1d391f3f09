#include "ir/ops.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace rl::ir {
namespace {

constexpr OpInfo kOps[] = {
#define RL_OP(Name, name, signature, effects, properties) \
  {"rl." name, signature, Effects::effects, properties},
#include "ir/ops.def"
};

Type* typeOfLetter(char letter, LLVMContext& context, Type* overload) {
  switch (toLower(letter)) {
    case 'v':
      return Type::getVoidTy(context);
    case 'b':
      return Type::getInt1Ty(context);
    case 'i':
      return Type::getInt32Ty(context);
    case 'l':
      return Type::getInt64Ty(context);
    case 'f':
      return Type::getFloatTy(context);
    case 'p':
      return PointerType::getUnqual(context);
    default:
      return overload;
  }
}

std::string suffixOf(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type))
    return "v" + utostr(vector->getNumElements()) + suffixOf(vector->getElementType());
  if (type->isPointerTy()) return "p" + utostr(type->getPointerAddressSpace());
  return (type->isIntegerTy() ? "i" : "f") + utostr(type->getScalarSizeInBits());
}

MemoryEffects memoryEffects(Effects effects) {
  switch (effects) {
    case Effects::Pure:
      return MemoryEffects::none();
    case Effects::ReadsState:
      return MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref);
    case Effects::State:
      return MemoryEffects::inaccessibleMemOnly();
    case Effects::Memory:
      break;
  }
  return MemoryEffects::unknown();
}

}  // namespace

const OpInfo& infoOf(Op op) { return kOps[size_t(op)]; }

std::optional<Op> opOf(const Function& declaration) {
  static const StringMap<Op> byName = [] {
    StringMap<Op> map;
    for (auto [index, info] : enumerate(kOps)) map[info.name] = Op(index);
    return map;
  }();
  StringRef name = declaration.getName();
  if (!name.starts_with("rl.")) return std::nullopt;
  if (auto found = byName.find(name); found != byName.end()) return found->second;
  auto found = byName.find(name.rsplit('.').first);
  if (found == byName.end() || !infoOf(found->second).isOverloaded()) return std::nullopt;
  return found->second;
}

std::optional<Op> opOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee ? opOf(*callee) : std::nullopt;
}

bool hasProperty(const Value& value, OpProperty property) {
  std::optional<Op> op = opOf(value);
  return op && infoOf(*op).properties & property;
}

bool isQuery(Op op) { return infoOf(op).name.starts_with("rl.query."); }

std::string mangledName(Op op, Type* overload) {
  const OpInfo& info = infoOf(op);
  return info.name.str() + (info.isOverloaded() ? "." + suffixOf(overload) : "");
}

FunctionType* typeOf(Op op, LLVMContext& context, Type* overload) {
  StringRef signature = infoOf(op).signature;
  SmallVector<Type*> operands;
  bool isVariadic = signature.consume_back("*");
  for (char letter : signature.drop_front(2)) operands.push_back(typeOfLetter(letter, context, overload));
  return FunctionType::get(typeOfLetter(signature[0], context, overload), operands, isVariadic);
}

void setAttributes(Function& declaration, Op op) {
  const OpInfo& info = infoOf(op);
  declaration.setMemoryEffects(memoryEffects(info.effects));
  declaration.setDoesNotThrow();
  // Merging the calls of two branches would turn a constant operand, or a query's handle, into a phi.
  if (any_of(info.signature, isUpper) || isQuery(op)) declaration.addFnAttr(Attribute::NoMerge);
  if (info.properties & kConvergent) declaration.setConvergent();
  if (info.properties & kStop) declaration.setCannotDuplicate();  // each copy would be a continuation
  if (info.properties & kEndsShader) declaration.setDoesNotReturn();
  if (info.effects == Effects::Pure) declaration.addFnAttr(Attribute::Speculatable);
  if (info.effects != Effects::Memory) {
    declaration.setWillReturn();
    return;
  }
  for (Argument& operand : declaration.args())
    if (operand.getType()->isPointerTy())
      operand.addAttr(Attribute::getWithCaptureInfo(declaration.getContext(), CaptureInfo::none()));
}

CallInst* createOp(IRBuilderBase& builder, Op op, ArrayRef<Value*> operands, Type* overload) {
  const OpInfo& info = infoOf(op);
  if (info.isOverloaded() && !overload)
    overload = operands[info.signature.drop_front(2).find('t')]->getType();
  std::string name = mangledName(op, overload);
  Module& module = *builder.GetInsertBlock()->getModule();
  Function* declaration = module.getFunction(name);
  if (!declaration) {
    declaration =
        Function::Create(typeOf(op, builder.getContext(), overload), Function::ExternalLinkage, name, module);
    setAttributes(*declaration, op);
  }
  return builder.CreateCall(declaration, operands);
}

void replace(Instruction* instruction, Value* value) {
  if (isa<Instruction>(value) && instruction->hasName()) value->takeName(instruction);
  instruction->replaceAllUsesWith(value);
  instruction->eraseFromParent();
}

LoadInst* createInvariantLoad(IRBuilderBase& builder, Type* type, Value* address, Align alignment) {
  LoadInst* load = builder.CreateAlignedLoad(type, address, alignment);
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

Value* createOffset(IRBuilderBase& builder, Value* address, int64_t bytes) {
  return bytes ? builder.CreatePtrAdd(address, builder.getInt64(bytes)) : address;
}

}  // namespace rl::ir
