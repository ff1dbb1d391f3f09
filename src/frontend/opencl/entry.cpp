#include "frontend/opencl/entry.h"

#include "frontend/opencl/alignment.h"
#include "frontend/opencl/local_memory.h"
#include "frontend/opencl/root_words.h"
#include "ir/ops.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr uint32_t kWord = sizeof(uint32_t);

// At least the type's own, which divides its size.
Align alignmentOf(const raylathe::DataType& type) {
  constexpr Align kOfLargestVector = Align::Constant<128>();
  return std::max(kMaxAlignment, commonAlignment(kOfLargestVector, type.size));
}

// A value goes through a variable, which SROA takes apart whatever its type.
Value* createArgument(IRBuilderBase& builder, const Argument& argument, const Parameter& parameter) {
  size_t start = sizeof(LaunchWords) + parameter.offset;
  if (parameter.space == AddressSpace::Local)
    return createLocalArgument(builder, argument.getArgNo(), alignmentOf(parameter.type));
  if (parameter.space != AddressSpace::Private) return createRootPointer(builder, start, parameter.name);
  if (Type* type = argument.getType();
      !argument.hasByValAttr() && !type->isVectorTy() && parameter.size >= kWord)
    return createRootRead(builder, start, type);
  uint64_t words = divideCeil(parameter.size, kWord);
  BasicBlock* entry = builder.GetInsertBlock();
  AllocaInst* variable =
      IRBuilder<>(entry, entry->begin())
          .CreateAlloca(ArrayType::get(builder.getInt32Ty(), words), nullptr, parameter.name);
  variable->setAlignment(alignmentOf(parameter.type));
  for (uint64_t word : seq(words))
    builder.CreateStore(createRootRead(builder, start + word * kWord, builder.getInt32Ty()),
                        ir::createOffset(builder, variable, word * kWord));
  if (argument.hasByValAttr()) return variable;
  return builder.CreateLoad(argument.getType(), variable);
}

}  // namespace

std::string shaderNameOf(std::string_view kernel) { return "compute." + std::string(kernel); }

// clang has a kernel's callers call a copy of it, so its body can be taken.
void makeShader(Module& module, const Kernel& kernel) {
  Function& function = *module.getFunction(kernel.name);
  Function* shader = Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                                      Function::ExternalLinkage, shaderNameOf(kernel.name), module);
  shader->setSubprogram(function.getSubprogram());
  shader->splice(shader->end(), &function);
  IRBuilder<> builder(&shader->getEntryBlock(), shader->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [argument, parameter] : zip(function.args(), kernel.parameters))
    argument.replaceAllUsesWith(createArgument(builder, argument, parameter));
  function.eraseFromParent();
  shader->setDoesNotThrow();
  shader->addFnAttr(ir::kKeepsDenormals);
  ir::setStage(*shader, Stage::Compute);
}

}  // namespace rl::opencl
