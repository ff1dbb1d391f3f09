#include "frontend/opencl/local_memory.h"

#include <llvm/IR/ReplaceConstant.h>

#include "frontend/opencl/calls.h"
#include "frontend/opencl/layout.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr StringLiteral kArgument = "opencl.local_argument";
// groups.cl keeps one value of up to 8 bytes there for each sub-group, which has at least 8 lanes.
constexpr StringLiteral kScratch = "__group_scratch";

class LocalMemory {
 public:
  explicit LocalMemory(Function& shader)
      : builder_(&shader.getEntryBlock(), shader.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  Value* allocate(uint64_t bytes, Align alignment) {
    uint64_t start = alignTo(size_, alignment);
    size_ = start + std::min<uint64_t>(bytes, UINT32_MAX);
    return ir::createOffset(builder_, ir::createOp(builder_, ir::Op::WorkgroupMemory), start);
  }

  uint64_t size() const { return alignTo(size_, sizeof(uint32_t)); }

 private:
  IRBuilder<> builder_;
  uint64_t size_ = 0;
};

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

void placeVariables(Module& module, function_ref<Value*(uint64_t, Align)> allocate) {
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (!variable.hasAttribute(kLocalVariable)) continue;
    convertUsersOfConstantsToInstructions(&variable);
    variable.replaceAllUsesWith(allocate(module.getDataLayout().getTypeAllocSize(variable.getValueType()),
                                         std::min(variable.getAlign().valueOrOne(), kMaxAlignment)));
    variable.eraseFromParent();
  }
}

}  // namespace

bool isMemoryFunction(StringRef name) {
  return is_contained<StringRef>({kArgument, kScratch, "__to_global", "__to_local", "__to_private"}, name);
}

Value* createLocalArgument(IRBuilderBase& builder, unsigned parameter) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(kArgument, builder.getPtrTy(), builder.getInt32Ty()),
                            builder.getInt32(parameter));
}

Status placeLocalMemory(Function& shader, function_ref<uint64_t(unsigned)> argumentSize) {
  // What is allocated goes before an instruction that stays, and that uses none of it.
  BasicBlock& entry = shader.getEntryBlock();
  entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  LocalMemory memory(shader);
  placeVariables(*shader.getParent(),
                 [&](uint64_t size, Align alignment) { return memory.allocate(size, alignment); });

  auto [width, height, depth] = ir::workgroupSizeOf(shader);
  Value* scratch = nullptr;
  lowerBuiltinCalls(shader, [&](IRBuilderBase&, CallInst& call, StringRef name) -> Value* {
    if (name == kArgument)
      return memory.allocate(argumentSize(cast<ConstantInt>(call.getArgOperand(0))->getZExtValue()),
                             kMaxAlignment);
    if (name != kScratch) return nullptr;
    if (!scratch) scratch = memory.allocate(alignTo(width * height * depth, 8), Align(8));
    return scratch;
  });
  if (memory.size() > kMaxWorkgroupMemory)
    return invalidInput("the kernel needs ", memory.size(), " bytes of local memory, and the limit is ",
                        kMaxWorkgroupMemory);
  if (memory.size()) ir::setNumber(shader, ir::kWorkgroupMemorySize, memory.size());
  lowerBuiltinCalls(shader, [&](IRBuilderBase& builder, CallInst& call, StringRef name) {
    return lowerCast(builder, call, name, memory.size());
  });
  return {};
}

}  // namespace rl::opencl
