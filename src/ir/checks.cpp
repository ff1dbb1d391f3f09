#include "ir/checks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include "support/serialise.h"

using namespace llvm;

namespace rl::ir {
namespace {

constexpr const char* kChecks = "rl.checks";
constexpr const char* kNanOrigins = "rl.nan-origins";

}  // namespace

void askForChecks(Module& module, uint32_t identity) { module.setModuleFlag(Module::Max, kChecks, identity); }

bool wantsChecks(const Module& module) { return module.getModuleFlag(kChecks); }

uint32_t identityOf(const Module& module) {
  auto* identity = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(kChecks));
  return identity ? identity->getZExtValue() : 0;
}

void addNanOrigin(Module& module, const NanOrigin& origin) {
  LLVMContext& context = module.getContext();
  Metadata* tag = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), origin.tag));
  module.getOrInsertNamedMetadata(kNanOrigins)
      ->addOperand(MDNode::get(context, {tag, MDString::get(context, origin.description)}));
}

std::vector<NanOrigin> nanOriginsOf(const Module& module) {
  std::vector<NanOrigin> origins;
  if (const NamedMDNode* list = module.getNamedMetadata(kNanOrigins))
    for (const MDNode* origin : list->operands())
      origins.push_back({uint32_t(mdconst::extract<ConstantInt>(origin->getOperand(0))->getZExtValue()),
                         cast<MDString>(origin->getOperand(1))->getString().str()});
  return origins;
}

Value* createIndexCheck(IRBuilderBase& builder, Value* index, uint32_t count, bool isInBuffer) {
  return createOp(builder, Op::CheckIndex,
                  {builder.CreateSExt(index, builder.getInt64Ty()), builder.getInt32(count),
                   builder.getInt1(isInBuffer)});
}

std::string encodeFields(ArrayRef<PayloadField> fields) {
  auto encode = [](const PayloadField& field) {
    return formatv("{0} {1}{2} {3} {4}", field.name, field.kind, field.bits, field.count, field.offset).str();
  };
  return join(map_range(fields, encode), ";");
}

std::vector<PayloadField> decodeFields(StringRef text) {
  std::vector<PayloadField> fields;
  for (StringRef entry : split(text, ';')) {
    SmallVector<StringRef, 4> words;
    entry.split(words, ' ');
    if (words.size() != 4 || words[1].empty()) continue;
    PayloadField field{words[0].str(), words[1][0]};
    if (to_integer(words[1].drop_front(), field.bits) && to_integer(words[2], field.count) &&
        to_integer(words[3], field.offset))
      fields.push_back(std::move(field));
  }
  return fields;
}

uint32_t signatureOf(StringRef text, uint32_t size) {
  std::string scalars = text.empty() ? serialise(size) : "";
  for (const PayloadField& field : decodeFields(text))
    for (uint32_t i = 0; i < field.count; ++i)
      scalars += serialise(field.offset + i * field.bits / 8, field.kind == 'f', field.bits);
  return xxh3_64bits(scalars);
}

}  // namespace rl::ir
