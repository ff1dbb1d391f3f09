#include "passes/push_parameters.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/continuations.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rl::passes {

unsigned PushedParameters::add(Type* type, const char* source, uint32_t number, bool isUniform) {
  unsigned position = shader_.arg_size() + added_.size();
  added_.push_back({std::make_unique<Argument>(type), source, number});
  info_.isUniform[position] = isUniform;
  return position;
}

void PushedParameters::replace(Instruction& pull, Value* value) {
  pull.replaceAllUsesWith(value);
  pulls_.emplace_back(&pull);
}

void PushedParameters::replace(Instruction& pull,
                               function_ref<Value*(IRBuilderBase&, unsigned)> createElement) {
  IRBuilder<> builder(&pull);
  auto* type = dyn_cast<FixedVectorType>(pull.getType());
  if (!type) return replace(pull, createElement(builder, 0));
  Value* vector = PoisonValue::get(type);
  for (unsigned index = 0; index < type->getNumElements(); ++index)
    vector = builder.CreateInsertElement(vector, createElement(builder, index), index);
  for (User* user : pull.users())
    if (uint64_t index = 0; match(user, m_ExtractElt(m_Value(), m_ConstantInt(index))))
      replace(*cast<Instruction>(user), findScalarElement(vector, index));
  replace(pull, vector);
}

void PushedParameters::finish() {
  if (added_.empty()) return;
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(pulls_);
  SmallVector<Type*> types(shader_.getFunctionType()->params());
  for (const Added& added : added_) types.push_back(added.value->getType());
  Function& rebuilt = ir::changeType(shader_, FunctionType::get(shader_.getReturnType(), types, false));
  for (auto [added, parameter] :
       zip_equal(added_, drop_begin(rebuilt.args(), types.size() - added_.size()))) {
    AttrBuilder attributes(rebuilt.getContext());
    attributes.addAttribute(added.source, utostr(added.number));
    if (info_.isUniform.at(parameter.getArgNo())) attributes.addAttribute(Attribute::InReg);
    parameter.addAttrs(attributes);
    parameter.setName(StringRef(added.source).split('-').second + Twine(added.number));
    added.value->replaceAllUsesWith(&parameter);
  }
}

}  // namespace rl::passes
