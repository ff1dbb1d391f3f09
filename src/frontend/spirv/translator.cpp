#include "frontend/spirv/translator.h"

#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/pointers.h"
#include "frontend/spirv/variables.h"

namespace rl::spirv {
namespace {

bool holds(const Type& type, Number number) {
  const Type* scalar = &type;
  while (scalar->kind == Kind::Vector || scalar->kind == Kind::Matrix) scalar = scalar->element;
  bool isAny = number == Number::Any;
  return (scalar->kind == Kind::Bool && (isAny || number == Number::Bool)) ||
         (scalar->kind == Kind::Int && (isAny || number == Number::Int)) ||
         (scalar->kind == Kind::Float && (isAny || number == Number::Float));
}

void requireType(bool isRight, Id operand) { require(isRight, "operand %", operand, " has the wrong type"); }
void requireResultType(bool isRight) { require(isRight, "the result type does not fit the operands"); }

}  // namespace

Translator::Translator(const Binary& binary, Stage stage, llvm::Function& function)
    : ShaderWriter(function), binary(binary), interface{.stage = stage} {}

void Translator::introduce(Id variable) {
  if (auto found = variables.find(variable); found != variables.end() && !meanings_.contains(variable))
    visit(*found->second, [&] { inPrologue([&] { defineVariable(*this); }); });
}

const Translator::Meaning& Translator::meaningOf(Id id) {
  // Initialisers could name one another in a circle.
  if (!isInPrologue()) introduce(id);
  return lookUp(meanings_, id, "a value that is defined before this use");
}

Value Translator::value(unsigned index) {
  const Meaning& meaning = meaningOf(word(index));
  const auto* pointer = std::get_if<Pointer>(&meaning);
  return pointer ? toValue(*this, *pointer) : std::get<Value>(meaning);
}

Value Translator::value(unsigned index, const Type& expected) {
  Value operand = value(index);
  requireType(operand.type->matches(expected), word(index));
  return {&expected, operand.leaves};
}

Value Translator::value(unsigned index, Kind expected) {
  Value operand = value(index);
  requireType(operand.type->kind == expected, word(index));
  return operand;
}

Pointer Translator::pointerNamed(Id id) {
  const Meaning& meaning = meaningOf(id);
  if (const auto* pointer = std::get_if<Pointer>(&meaning)) return *pointer;
  requireType(std::get<Value>(meaning).type->kind == Kind::Pointer, id);
  return toPointer(*this, std::get<Value>(meaning));
}

Leaves Translator::numbers(unsigned index, Number number, size_t count) {
  Value operand = value(index);
  requireType(holds(*operand.type, number) && (!count || operand.leaves.size() == count), word(index));
  return flushIfAsked(*this, operand.leaves);
}

Leaves Translator::leavesOf(unsigned index, llvm::Type* leaf, size_t count) {
  Leaves leaves = numbers(index, Number::Any, count);
  requireType(leaves[0]->getType() == leaf, word(index));
  return leaves;
}

Scalar Translator::index(unsigned index) {
  return b.CreateZExtOrTrunc(numbers(index, Number::Int, 1)[0], b.getInt32Ty());
}

uint64_t Translator::constant(unsigned index) {
  auto* number = llvm::dyn_cast<llvm::ConstantInt>(numbers(index, Number::Any, 1)[0]);
  require(number, "operand %", word(index), " is not an integer constant");
  return number->getZExtValue();
}

llvm::Type* Translator::resultLeaf(Number number) const {
  requireResultType(holds(resultType(), number));
  return resultType().leaves[0];
}

void Translator::define(llvm::ArrayRef<Scalar> leaves) {
  requireResultType(resultType().hasLeaves(leaves));
  define(Value{&resultType(), Leaves(leaves)});
}

void Translator::define(const Value& value) {
  requireResultType(value.type->matches(resultType()));
  spend(value.leaves.size() / 4);
  meanings_.insert_or_assign(word(2), Value{&resultType(), value.leaves});
}

void Translator::define(Pointer pointer) {
  pointer.type = &resultType();
  requireResultType(pointer.type->kind == Kind::Pointer);
  meanings_.insert_or_assign(word(2), pointer);
}

void Translator::defineAs(Id id) {
  std::visit([&](const auto& meaning) { define(meaning); }, meaningOf(id));
}

const Type& Translator::pointeeOf(const Type& pointer) const {
  require(pointer.kind == Kind::Pointer, "%", pointer.id, " is not a pointer type");
  return lookUp(types, pointer.pointee, "a type");
}

void Translator::requireStage(std::initializer_list<Stage> stages) const {
  frontend::requireStage(interface.stage, stages);
}

Scalar Translator::op(ir::Op op, llvm::ArrayRef<Scalar> operands, llvm::Type* overload) {
  return ir::createOp(b, op, operands, overload);
}

}  // namespace rl::spirv
