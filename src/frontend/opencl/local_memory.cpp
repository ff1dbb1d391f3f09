#include "frontend/opencl/local_memory.h"

#include <llvm/IR/ReplaceConstant.h>

#include "frontend/opencl/alignment.h"
#include "frontend/opencl/calls.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr StringLiteral kArgument = "opencl.local_argument";
// groups.cl keeps one value of up to 8 bytes there for each sub-group, which has at least 8 lanes.
constexpr StringLiteral kScratch = "__group_scratch";

// Any scalar fits, and a size that is too large still counts as that.
GlobalVariable* createVariable(Module& module, uint64_t bytes, Align alignment) {
  Type* type =
      ArrayType::get(Type::getInt8Ty(module.getContext()), std::clamp<uint64_t>(bytes, 8, UINT32_MAX));
  auto* variable =
      new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type));
  variable->setAlignment(alignment);
  variable->addAttribute(kLocalVariable);
  return variable;
}

Value* createIsInside(IRBuilderBase& builder, Value* pointer, Value* start, uint64_t size) {
  return builder.CreateICmpULT(builder.CreatePtrDiff(builder.getInt8Ty(), pointer, start),
                               builder.getInt64(size));
}

// Null for other functions.
Value* lowerCast(IRBuilderBase& builder, CallInst& call, StringRef name, uint64_t localSize) {
  if (!name.consume_front("__to_")) return nullptr;
  Value* pointer = call.getArgOperand(0);
  Value* isLocal = builder.getFalse();
  if (localSize && name != "private")
    isLocal = createIsInside(builder, pointer, ir::createOp(builder, ir::Op::WorkgroupMemory), localSize);
  Value* isPrivate = builder.getFalse();
  if (name != "local")
    for (AllocaInst* variable : ir::collect<AllocaInst>(*call.getFunction()))
      isPrivate = builder.CreateOr(
          isPrivate,
          createIsInside(builder, pointer, variable, *variable->getAllocationSize(call.getDataLayout())));
  Value* isEither = builder.CreateOr(isLocal, isPrivate);
  Value* null = Constant::getNullValue(pointer->getType());
  return name == "global" ? builder.CreateSelect(isEither, null, pointer)
                          : builder.CreateSelect(isEither, pointer, null);
}

// Returns the bytes that they take.
uint64_t placeVariables(Function& shader) {
  BasicBlock& entry = shader.getEntryBlock();
  uint64_t size = 0;
  for (GlobalVariable& variable : make_early_inc_range(shader.getParent()->globals())) {
    if (!variable.hasAttribute(kLocalVariable)) continue;
    convertUsersOfConstantsToInstructions(&variable);
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    Align alignment = variable.getAlign().valueOrOne();
    size = alignTo(size, std::min(alignment, kMaxAlignment));
    Value* start = ir::createOffset(builder, ir::createOp(builder, ir::Op::WorkgroupMemory), size);
    variable.replaceAllUsesWith(start);
    size += realign(builder, *start, alignment) +
            shader.getDataLayout().getTypeAllocSize(variable.getValueType());
    variable.eraseFromParent();
  }
  return alignTo(size, sizeof(uint32_t));
}

}  // namespace

bool isMemoryFunction(StringRef name) {
  return is_contained<StringRef>({kArgument, kScratch, "__to_global", "__to_local", "__to_private"}, name);
}

Value* createLocalArgument(IRBuilderBase& builder, unsigned parameter, Align alignment) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Type* number = builder.getInt32Ty();
  return builder.CreateCall(module.getOrInsertFunction(kArgument, builder.getPtrTy(), number, number),
                            {builder.getInt32(parameter), builder.getInt32(alignment.value())});
}

void declareLocalMemory(Function& shader, function_ref<uint64_t(unsigned)> argumentSize) {
  Module& module = *shader.getParent();
  auto [width, height, depth] = ir::workgroupSizeOf(shader);
  Value* scratch = nullptr;
  lowerBuiltinCalls(shader, [&](IRBuilderBase&, CallInst& call, StringRef name) -> Value* {
    auto operand = [&](unsigned index) {
      return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
    };
    if (name == kArgument) return createVariable(module, argumentSize(operand(0)), Align(operand(1)));
    if (name != kScratch) return nullptr;
    if (!scratch) scratch = createVariable(module, alignTo(width * height * depth, 8), Align(8));
    return scratch;
  });
}

Status placeLocalMemory(Function& shader) {
  uint64_t size = placeVariables(shader);
  if (size > kMaxWorkgroupMemory)
    return invalidInput("the kernel needs ", size, " bytes of local memory, and the limit is ",
                        kMaxWorkgroupMemory);
  if (size) ir::setNumber(shader, ir::kWorkgroupMemorySize, size);
  lowerBuiltinCalls(shader, [&](IRBuilderBase& builder, CallInst& call, StringRef name) {
    return lowerCast(builder, call, name, size);
  });
  return {};
}

}  // namespace rl::opencl
