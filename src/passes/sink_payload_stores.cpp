#include "passes/sink_payload_stores.h"

#include "ir/payloads.h"
#include "ir/views.h"
#include "passes/promote_variables.h"
#include "passes/rewrite.h"
#include "passes/variable_fields.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Returns a variable that stands for the field.
AllocaInst* shadow(AllocaInst& variable, const VariableFields& payload, uint64_t offset) {
  AllocaInst* copy = extractField(variable, payload, offset);
  Type* type = copy->getAllocatedType();
  const Align alignment = commonAlignment(variable.getAlign(), offset);
  for (CallInst* stop : payload.stops) {
    IRBuilder<> builder(stop);
    builder.CreateAlignedStore(builder.CreateLoad(type, copy), ir::createOffset(builder, &variable, offset),
                               alignment);
    builder.SetInsertPoint(stop->getNextNode());
    builder.CreateStore(
        builder.CreateAlignedLoad(type, ir::createOffset(builder, &variable, offset), alignment), copy);
  }
  return copy;
}

// The variables that the stops before rl.inlined_callee pass.
SmallSetVector<AllocaInst*, 4> payloadsOfInlinedCallees(Function& function) {
  SmallSetVector<AllocaInst*, 4> variables;
  for (Instruction* at : ir::collect<ir::InlinedCalleeOp>(function)) {
    while (at && !ir::payloadOf(*at)) at = at->getPrevNode();
    if (auto* variable = dyn_cast_if_present<AllocaInst>(at ? ir::payloadOf(*at) : nullptr))
      variables.insert(variable);
  }
  return variables;
}

}  // namespace

PreservedAnalyses SinkPayloadStoresPass::run(Function& function, FunctionAnalysisManager& analyses) {
  SmallVector<AllocaInst*> copies;
  for (AllocaInst* variable : payloadsOfInlinedCallees(function)) {
    std::optional<VariableFields> payload = fieldsOf(*variable);
    if (!payload) continue;
    for (const auto& [offset, field] : payload->fields)
      if (any_of(field.accesses, IsaPred<StoreInst>)) copies.push_back(shadow(*variable, *payload, offset));
  }
  if (!copies.empty()) promote(copies, analyses.getResult<DominatorTreeAnalysis>(function));
  return preserveControlFlow(!copies.empty());
}

}  // namespace rl::passes
