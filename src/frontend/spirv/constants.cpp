#include "frontend/spirv/constants.h"

#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

void writeLeaves(Translator& t, const Type& type, llvm::ArrayRef<Scalar> leaves, uint8_t* bytes) {
  t.spend(1);
  if (!type.isComposite()) {
    if (auto* number = llvm::dyn_cast<llvm::ConstantInt>(leaves[0]))
      llvm::StoreIntToMemory(number->getValue(), bytes, (number->getBitWidth() + 7) / 8);
    else if (auto* real = llvm::dyn_cast<llvm::ConstantFP>(leaves[0]))
      llvm::StoreIntToMemory(real->getValue().bitcastToAPInt(), bytes, type.size);
    return;
  }
  for (uint32_t index = 0; type.scalarCount && index < type.count; ++index) {
    Part part = type.part(index);
    writeLeaves(t, *part.type, leaves.drop_front(part.firstLeaf), bytes + part.offset);
  }
}

void write(Translator& t, const Value& value, uint8_t* bytes) {
  if (!value.type->isLarge()) return writeLeaves(t, *value.type, value.leaves, bytes);
  llvm::Constant* contents = llvm::cast<llvm::GlobalVariable>(value.leaves[0])->getInitializer();
  if (auto* data = llvm::dyn_cast<llvm::ConstantDataArray>(contents))
    llvm::copy(data->getRawDataValues(), bytes);
}

Scalar scalarConstant(Translator& t, const Specialization& specialization) {
  bool isBool = t.opcode() != Op::OpConstant && t.opcode() != Op::OpSpecConstant;
  llvm::Type* type = t.resultLeaf(isBool ? Number::Bool : Number::Any);
  unsigned width = type->getScalarSizeInBits();
  uint64_t bits = isBool ? t.opcode() == Op::OpConstantTrue || t.opcode() == Op::OpSpecConstantTrue
                         : t.instruction().number(3, width);
  if (std::optional<uint32_t> id = t.binary.decoration(t.word(2), spv::Decoration::SpecId))
    if (auto given = specialization.find(*id); given != specialization.end())
      bits = isBool ? given->second != 0 : given->second;
  return t.b.CreateBitCast(t.b.getInt(llvm::APInt(64, bits).trunc(width)), type);
}

// The operation is translated like any other, and the builder folds it.
void specializedOperation(Translator& t) {
  std::vector<uint32_t> words{t.word(3), t.word(1), t.word(2)};
  llvm::append_range(words, t.instruction().wordsFrom(4));
  t.visit(t.instruction().rewritten(words), [&] {
    if (!translateArithmetic(t) && !translateConversion(t) && !translateComposite(t))
      refuse("this operation in OpSpecConstantOp");
  });
}

}  // namespace

bool isConstant(const Value& value) {
  if (value.type->isLarge()) return llvm::isa<llvm::GlobalVariable>(value.leaves[0]);
  return llvm::all_of(value.leaves, llvm::IsaPred<llvm::ConstantData>);
}

Value zeroOf(Translator& t, const Type& type) {
  if (type.isLarge()) return {&type, {tableOf(t, type, {})}};
  return {&type, llvm::map_to_vector<4>(type.leaves, [](llvm::Type* leaf) -> Scalar {
            return llvm::Constant::getNullValue(leaf);
          })};
}

Scalar tableOf(Translator& t, const Type& type, llvm::ArrayRef<Value> contents) {
  require(type.size <= kMaxPrivateMemory, "a constant has more than ", kMaxPrivateMemory, " bytes");
  t.spend(type.size / 16);
  std::vector<uint8_t> bytes(type.size);
  // The first part, like the whole, starts at offset 0.
  for (auto [index, value] : llvm::enumerate(contents))
    write(t, value, bytes.data() + type.part(index).offset);
  llvm::Constant* data = llvm::ConstantDataArray::get(t.b.getContext(), bytes);
  llvm::GlobalVariable*& table = t.tables[data];
  if (!table) {
    table = new llvm::GlobalVariable(*t.function.getParent(), data->getType(), true,
                                     llvm::GlobalValue::PrivateLinkage, data, "table");
    table->setAlignment(llvm::Align(8));
    table->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  }
  return table;
}

bool translateConstant(Translator& t, const Specialization& specialization) {
  switch (t.opcode()) {
    case Op::OpConstantTrue:
    case Op::OpConstantFalse:
    case Op::OpConstant:
    case Op::OpSpecConstantTrue:
    case Op::OpSpecConstantFalse:
    case Op::OpSpecConstant:
      t.define(scalarConstant(t, specialization));
      break;
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite:
      t.define(construct(t));
      break;
    case Op::OpConstantNull:
    case Op::OpUndef:
      t.define(zeroOf(t, t.resultType()));
      break;
    case Op::OpSpecConstantOp:
      specializedOperation(t);
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace rl::spirv
