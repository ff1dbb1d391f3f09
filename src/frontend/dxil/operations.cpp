#include "frontend/dxil/operations.h"

namespace rl::dxil {
namespace {

char letterOf(const llvm::Type* type) {
  constexpr std::pair<unsigned, char> kIntegers[] = {{1, 'b'}, {8, 'c'}, {16, 'w'}, {32, 'i'}, {64, 'l'}};
  for (auto [width, letter] : kIntegers)
    if (type->isIntegerTy(width)) return letter;
  return type->isHalfTy() ? 'h' : type->isFloatTy() ? 'f' : type->isDoubleTy() ? 'd' : '?';
}

bool fits(char letter, const Meaning& operand, const llvm::Type* type, const llvm::Type* overload) {
  if (letter == 'H') return operand.resource;
  if (letter == 'P') return operand.variable;
  if (!operand.isNumbers()) return false;
  if (letter == 'S') return type->isStructTy();
  return letter == 't' ? type == overload : letter == letterOf(type);
}

llvm::Type* overloadOf(const Operation& operation, const llvm::CallInst& call) {
  if (operation.overloads.empty()) return nullptr;
  size_t operand = operation.operands.find('t');
  llvm::Type* type =
      operand == std::string_view::npos ? call.getType() : call.getArgOperand(operand + 1)->getType();
  if (operand == std::string_view::npos && type->isStructTy() && type->getStructNumElements())
    type = type->getStructElementType(0);
  if (!llvm::is_contained(operation.overloads, letterOf(type))) refuse("type ", nameOf(*type));
  return type;
}

Call readOperands(Translator& t, const Operation& operation, const llvm::CallInst& source) {
  require(source.arg_size() == operation.operands.size() + 1, "it takes ", operation.operands.size() + 1,
          " operands, not ", source.arg_size());
  Call call{t, t.b, source, {}, overloadOf(operation, source)};
  for (auto [index, letter] : llvm::enumerate(operation.operands)) {
    const llvm::Value* value = source.getArgOperand(index + 1);
    Meaning& operand = call.operands.emplace_back(t.meaningOf(value));
    require(fits(letter, operand, value->getType(), call.type), "operand ", index + 1, " has the wrong type");
    if (operation.traits & kFlushes) operand.leaves = t.flushed(operand.leaves);
  }
  return call;
}

bool hasType(const Meaning& result, llvm::Type* type) {
  if (result.resource) return type->isStructTy();
  return type->isVoidTy() ? result.leaves.empty() : typesOf(result.leaves) == leafTypesOf(type);
}

}  // namespace

Leaves Call::slice(unsigned first, unsigned count) const {
  Leaves leaves;
  for (unsigned index = first; index < first + count; ++index) leaves.push_back((*this)[index]);
  return leaves;
}

uint32_t Call::constant(unsigned index, uint64_t limit) const {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>((*this)[index]);
  require(number, "operand ", index + 1, " must be a constant");
  require(number->getZExtValue() < limit, "operand ", index + 1, " cannot be ", number->getZExtValue());
  return number->getZExtValue();
}

llvm::FastMathFlags Call::flags() const {
  llvm::FastMathFlags flags;
  flags.setAllowContract(!source.hasMetadata("dx.precise"));
  return flags;
}

const Operation* findOperation(uint64_t opcode) {
  for (std::span<const Operation> family : {arithmeticOperations(), bufferOperations(), handleOperations(),
                                            rayOperations(), textureOperations(), threadOperations()})
    if (auto found = std::ranges::find(family, opcode, &Operation::opcode); found != family.end())
      return &*found;
  return nullptr;
}

std::string nameOfOperation(const llvm::CallInst& call) {
  const Operation* operation = findOperation(*opcodeOf(call));
  return operation ? std::string(operation->name) : call.getCalledFunction()->getName().str();
}

Meaning translateOperation(Translator& t, const llvm::CallInst& source) {
  const Operation* operation = findOperation(*opcodeOf(source));
  if (!operation) refuse("DXIL operation ", *opcodeOf(source));
  Call call = readOperands(t, *operation, source);
  Meaning result = operation->translate(call);
  require(hasType(result, source.getType()), "the result has the wrong type");
  if (operation->traits & kFlushes) result.leaves = t.flushed(result.leaves);
  return result;
}

}  // namespace rl::dxil
