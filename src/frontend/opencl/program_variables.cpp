#include "frontend/opencl/program_variables.h"

#include <llvm/IR/ReplaceConstant.h>

#include "frontend/opencl/reflection.h"
#include "frontend/opencl/root_words.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr const char* kOffset = "rl.program-offset";
constexpr uint64_t kMaxSize = 256 << 20;
constexpr uint64_t kMaxConstantSize = 64 << 20;  // it is part of the code, even if it holds only zeros
constexpr Align kBlockAlignment = Align::Constant<128>();  // that of the largest type

bool isWritable(const GlobalVariable& variable) {
  return variable.getAddressSpace() == unsigned(AddressSpace::Global) && !variable.isConstant();
}

// A constant may start with the address of another, since both are part of the code.
const GlobalVariable* findAddress(const Constant& value, bool ofAny) {
  if (const auto* variable = dyn_cast<GlobalVariable>(&value))
    return ofAny || isWritable(*variable) ? variable : nullptr;
  if (!isa<ConstantAggregate, ConstantExpr>(value)) return nullptr;
  for (const Value* part : value.operand_values())
    if (const GlobalVariable* found = findAddress(*cast<Constant>(part), ofAny)) return found;
  return nullptr;
}

std::optional<APInt> bitsOf(const Constant& value) {
  if (const auto* integer = dyn_cast<ConstantInt>(&value); integer && !value.getType()->isVectorTy())
    return integer->getValue();
  if (const auto* real = dyn_cast<ConstantFP>(&value); real && !value.getType()->isVectorTy())
    return real->getValue().bitcastToAPInt();
  const auto* expression = dyn_cast<ConstantExpr>(&value);
  return expression && expression->isCast() ? bitsOf(*expression->getOperand(0)) : std::nullopt;
}

void write(const Constant& value, uint64_t offset, const DataLayout& layout, std::vector<std::byte>& bytes) {
  if (value.isNullValue() || isa<UndefValue>(value)) return;
  if (std::optional<APInt> bits = bitsOf(value)) {
    unsigned size = divideCeil(bits->getBitWidth(), 8);
    bytes.resize(offset + size);
    StoreIntToMemory(*bits, reinterpret_cast<uint8_t*>(&bytes[offset]), size);
    return;
  }
  if (isa<ConstantExpr>(value) || value.getType()->isPointerTy()) return;
  auto* structure = dyn_cast<StructType>(value.getType());
  for (unsigned index = 0; const Constant* part = value.getAggregateElement(index); ++index) {
    uint64_t start = structure ? layout.getStructLayout(structure)->getElementOffset(index)
                               : index * layout.getTypeAllocSize(part->getType());
    write(*part, offset + start, layout, bytes);
  }
}

}  // namespace

Result<ProgramVariables> layOutProgramVariables(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  ProgramVariables block;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration()) continue;
    std::string name = variable.getName().str();
    if (const GlobalVariable* target = findAddress(*variable.getInitializer(), isWritable(variable)))
      return unsupported("variable ", name, " cannot start with the address of ", target->getName().str(),
                         "; assign that in a kernel");
    uint64_t size = layout.getTypeAllocSize(variable.getValueType());
    if (variable.isConstant() && size > kMaxConstantSize)
      return unsupported("constant ", name, " has more than ", kMaxConstantSize, " bytes");
    if (!isWritable(variable)) continue;
    Align alignment = layout.getPreferredAlign(&variable);
    if (alignment > kBlockAlignment)
      return unsupported("variable ", name, " is aligned to more than ", kBlockAlignment.value(), " bytes");
    uint64_t offset = alignTo(block.size, alignment);
    block.size = offset + size;
    if (block.size > kMaxSize)
      return unsupported("program-scope variables are limited to ", kMaxSize, " bytes");
    write(*variable.getInitializer(), offset, layout, block.start);
    variable.setInitializer(Constant::getNullValue(variable.getValueType()));
    variable.addAttribute(kOffset, std::to_string(offset));
  }
  return block;
}

void placeProgramVariables(Function& shader) {
  BasicBlock& entry = shader.getEntryBlock();
  for (GlobalVariable& variable : make_early_inc_range(shader.getParent()->globals())) {
    if (!variable.hasAttribute(kOffset)) continue;
    convertUsersOfConstantsToInstructions(&variable);
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    Value* block = createRootPointer(builder, offsetof(LaunchWords, variables));
    int64_t offset = std::stoll(variable.getAttribute(kOffset).getValueAsString().str());
    variable.replaceAllUsesWith(ir::createOffset(builder, block, offset));
    variable.eraseFromParent();
  }
}

}  // namespace rl::opencl
