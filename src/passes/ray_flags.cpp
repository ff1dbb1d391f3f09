#include "passes/ray_flags.h"

#include "ir/views.h"

using namespace llvm;

namespace rl::passes {
namespace {

bool isIncomingFlags(const Value* value) {
  const auto* read = dyn_cast<ir::IncomingValueOp>(value);
  return read && read->value() == ir::RayValue::Flags;
}

}  // namespace

void TracedFlags::add(const TracedFlags& other) {
  if (!first) first = other.first;
  vary |= other.vary || (other.first && other.first != first);
}

Result<TracedFlags> findTracedFlags(Module& module) {
  TracedFlags found;
  if (!module.getFunction(ir::infoOf(ir::Op::Trace).name)) return found;
  RL_TRY(PassRunner(module, /*checksEachPass=*/false)
             .run("function(promote-variables,sroa<modify-cfg>),inline-all,function(sroa<modify-cfg>,"
                  "instsimplify)"));
  for (Function& function : module) {
    for (ir::TraceOp* trace : ir::collect<ir::TraceOp>(function)) {
      if (auto* known = dyn_cast<ConstantInt>(trace->flags()))
        found.add({uint32_t(known->getZExtValue()) & ((1 << abi::kPipelineFlagsShift) - 1)});
      else
        found.vary |= !isIncomingFlags(trace->flags());
    }
  }
  return found;
}

void foldIncomingFlags(Module& module, uint32_t flags) {
  for (Function& function : module)
    for (ir::IncomingValueOp* read : ir::collect<ir::IncomingValueOp>(function))
      if (isIncomingFlags(read)) ir::replace(read, ConstantInt::get(read->getType(), flags));
}

}  // namespace rl::passes
