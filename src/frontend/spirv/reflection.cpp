#include "frontend/spirv/reflection.h"

#include "frontend/spirv/translator.h"

namespace rl::spirv {
namespace {

using raylathe::DataType;

// Types can share their parts, and so describe a tree that is exponentially larger than the module.
constexpr int kMaxParts = 4096;
constexpr size_t kMaxMemberName = 256;

class BlockDescriber {
 public:
  explicit BlockDescriber(Translator& t) : t_(t) {}

  DataType describe(const Type& type, Layout layout) {
    DataType data{.size = type.extent(layout)};
    partsLeft_ -= type.members.size() + 1;
    if (partsLeft_ < 0) return data;
    t_.spend(1);
    if (type.kind == Kind::Struct) {
      data.kind = DataType::Kind::Struct;
      for (uint32_t index = 0; index < type.count; ++index) {
        Part part = type.part(index, layout);
        data.members.push_back({std::string(t_.binary.memberName(type.id, index).substr(0, kMaxMemberName)),
                                part.offset, describe(*part.type, part.layout)});
      }
    } else if (type.isComposite()) {
      data.kind = DataType::Kind::Array;
      data.count = type.count;
      data.stride = type.stride(layout);
      data.members.push_back({.type = describe(*type.element, layout)});
    } else if (type.kind == Kind::Float) {
      data.kind = DataType::Kind::Float;
    } else {
      data.kind = type.isSigned ? DataType::Kind::Signed : DataType::Kind::Unsigned;
    }
    return data;
  }

 private:
  Translator& t_;
  int64_t partsLeft_ = kMaxParts;
};

class DeclarationReader {
 public:
  explicit DeclarationReader(const Binary& binary) : binary_(binary) {}

  void read(const Instruction& instruction) {
    auto word = [&](unsigned index) { return instruction.word(index); };
    switch (instruction.opcode()) {
      case Op::OpTypeBool:
        scalars_[word(1)] = {DataType::Kind::Unsigned, 4};
        return;
      case Op::OpTypeInt:
        scalars_[word(1)] = {word(3) ? DataType::Kind::Signed : DataType::Kind::Unsigned, word(2) / 8};
        return;
      case Op::OpTypeFloat:
        scalars_[word(1)] = {DataType::Kind::Float, word(2) / 8};
        return;
      case Op::OpTypeStruct:
        blocks_[word(1)] = &instruction;
        return;
      case Op::OpTypeArray:
      case Op::OpTypeRuntimeArray:
        return leadTo(word(1), word(2));
      case Op::OpTypePointer:
        return leadTo(word(1), word(3));
      case Op::OpSpecConstant:
      case Op::OpSpecConstantTrue:
      case Op::OpSpecConstantFalse:
        if (std::optional<uint32_t> id = binary_.decoration(word(2), spv::Decoration::SpecId))
          found.specializationConstants.push_back(
              {*id, std::string(binary_.name(word(2))), scalars_[word(1)]});
        return;
      case Op::OpVariable:
        return addVariable(word(2), blocks_[word(1)], spv::StorageClass(word(3)));
      default:
        return;
    }
  }

  Declarations found;

 private:
  void leadTo(Id outer, Id inner) {
    const Instruction* block = blocks_[inner];
    blocks_[outer] = block;
  }

  void addVariable(Id id, const Instruction* block, spv::StorageClass storage) {
    Declarations::Variable variable{.name = std::string(binary_.name(id)),
                                    .blockName = std::string(block ? binary_.name(block->word(1)) : ""),
                                    .set = binary_.decoration(id, spv::Decoration::DescriptorSet).value_or(0),
                                    .binding = binary_.decoration(id, spv::Decoration::Binding)};
    bool isPushed = storage == spv::StorageClass::PushConstant;
    if (!variable.binding && !isPushed) return;
    // Members go by their own names only in push constants, and in a buffer that has nothing else.
    unsigned members = block ? block->size() - 2 : 0;
    for (uint32_t index = 0; (isPushed || members == 1) && index < members && partsLeft_-- > 0; ++index)
      variable.memberNames.emplace_back(binary_.memberName(block->word(1), index).substr(0, kMaxMemberName));
    found.variables.push_back(std::move(variable));
  }

  const Binary& binary_;
  std::unordered_map<Id, DataType> scalars_;
  std::unordered_map<Id, const Instruction*> blocks_;  // the structure behind arrays and pointers, or null
  int64_t partsLeft_ = kMaxParts;
};

}  // namespace

DataType describeBlock(Translator& t, const Type& block) {
  return BlockDescriber(t).describe(block, {.isExplicit = true});
}

DataType describePushConstants(Translator& t, const Type& block) {
  DataType data = describeBlock(t, block);
  if (block.kind != Kind::Struct) return data;
  BlockDescriber referents(t);
  for (uint32_t index = 0; index < data.members.size(); ++index) {
    const Type& member = *block.part(index, {.isExplicit = true}).type;
    if (member.kind == Kind::Pointer && member.pointee)
      data.members[index].type.members.push_back(
          {.type = referents.describe(t.pointeeOf(member), {.isExplicit = true})});
  }
  return data;
}

Result<Declarations> declarationsOf(std::span<const uint32_t> words) {
  return attempt([&] {
    Binary binary(words);
    DeclarationReader reader(binary);
    for (const Instruction& instruction : binary.declarations)
      instruction.blame([&] { reader.read(instruction); });
    return std::move(reader.found);
  });
}

}  // namespace rl::spirv
