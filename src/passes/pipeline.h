// The order of the target-neutral passes. A back end deals with subgroups between the two halves.
#pragma once

#include "abi/push.h"
#include "ir/root_signature.h"
#include "passes/runner.h"
#include "passes/slot_kind.h"

namespace rl::passes {

// From a front end's module to one optimised, reducible function of scalars with its stops in place.
Status prepareShader(PassRunner& runner, const RootSignature& root, SlotKind slots = {});

// Pushes the prepared shader's constants: in the root signature's mode, or else in `mode`, or else in the one
// that pushes most. Gives the words that the operands of rl.pushed stand for. For a graphics stage,
// `deliverInputs` must replace the uses of the parameters that are pushed inputs.
Result<std::vector<abi::PushedWord>> pushConstants(PassRunner& runner, const RootSignature& root,
                                                   PushMode mode,
                                                   llvm::function_ref<Status()> deliverInputs = {});

// From there to continuations that read resources through rl.globals. `report` may be null.
Status splitShader(PassRunner& runner, llvm::raw_ostream* report);

}  // namespace rl::passes
