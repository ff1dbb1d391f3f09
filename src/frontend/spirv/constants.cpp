#include "frontend/spirv/constants.h"

#include <llvm/Analysis/ConstantFolding.h>

#include "frontend/spirv/float_controls.h"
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

llvm::Constant* contentsOf(const Value& table) {
  return llvm::cast<llvm::GlobalVariable>(table.leaves[0])->getInitializer();
}

void write(Translator& t, const Value& value, uint8_t* bytes) {
  if (!value.type->isLarge()) return writeLeaves(t, *value.type, value.leaves, bytes);
  if (auto* data = llvm::dyn_cast<llvm::ConstantDataArray>(contentsOf(value)))
    llvm::copy(data->getRawDataValues(), bytes);
}

void readLeaves(Translator& t, llvm::Constant* contents, const Type& type, uint64_t offset, Leaves& leaves) {
  t.spend(1);
  if (!type.isComposite()) {
    for (llvm::Type* leaf : type.leaves) {
      llvm::Type* stored = leaf->isIntegerTy(1) ? t.b.getInt8Ty() : leaf;
      // A constant holds no handle or logical pointer but a null one.
      Scalar value = leaf->isPointerTy()
                         ? llvm::Constant::getNullValue(leaf)
                         : llvm::ConstantFoldLoadFromConst(contents, stored, llvm::APInt(64, offset),
                                                           t.function.getDataLayout());
      leaves.push_back(t.b.CreateTrunc(value, leaf));
    }
    return;
  }
  for (uint32_t index = 0; type.scalarCount && index < type.count; ++index)
    readLeaves(t, contents, *type.part(index).type, offset + type.part(index).offset, leaves);
}

std::vector<uint8_t> bytesFor(Translator& t, const Type& type) {
  require(type.size <= kMaxPrivateMemory, "a constant has more than ", kMaxPrivateMemory, " bytes");
  t.spend(type.size / 16);
  return std::vector<uint8_t>(type.size);
}

Scalar tableOfBytes(Translator& t, llvm::ArrayRef<uint8_t> bytes) {
  llvm::Constant* data = llvm::ConstantDataArray::get(t.b.getContext(), bytes);
  llvm::GlobalVariable*& table = t.tables[data];
  if (!table) table = createTable(*t.function.getParent(), data);
  return table;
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
    flushResult(t);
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
  std::vector<uint8_t> bytes = bytesFor(t, type);
  // The first part, like the whole, starts at offset 0.
  for (auto [index, value] : llvm::enumerate(contents))
    write(t, value, bytes.data() + type.part(index).offset);
  return tableOfBytes(t, bytes);
}

Value extractFromTable(Translator& t, const Value& table, const Part& part) {
  Value result{part.type};
  if (part.type->isLarge()) {
    std::vector<uint8_t> bytes = bytesFor(t, *table.type);
    write(t, table, bytes.data());
    result.leaves = {tableOfBytes(t, llvm::ArrayRef(bytes).slice(part.offset, part.type->size))};
  } else {
    readLeaves(t, contentsOf(table), *part.type, part.offset, result.leaves);
  }
  return result;
}

Value insertInTable(Translator& t, const Value& table, const Part& part, const Value& object) {
  std::vector<uint8_t> bytes = bytesFor(t, *table.type);
  write(t, table, bytes.data());
  std::fill_n(bytes.data() + part.offset, part.type->size, 0);
  write(t, object, bytes.data() + part.offset);
  return {table.type, {tableOfBytes(t, bytes)}};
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
