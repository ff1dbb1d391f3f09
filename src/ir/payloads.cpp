#include "ir/payloads.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>

#include "ir/views.h"

using namespace llvm;

namespace rl::ir {
namespace {

constexpr const char* kPayloadRoom = "rl.payload-room";

}  // namespace

Value* payloadOf(const Instruction& stop) {
  if (const auto* trace = dyn_cast<TraceOp>(&stop)) return trace->payload();
  const auto* call = dyn_cast<CallOp>(&stop);
  return call ? call->data() : nullptr;
}

std::optional<uint32_t> payloadRoomOf(const Instruction& stop) {
  const MDNode* room = stop.getMetadata(kPayloadRoom);
  if (!room) return std::nullopt;
  return mdconst::extract<ConstantInt>(room->getOperand(0))->getZExtValue();
}

void setPayloadRoom(Instruction& stop, std::optional<uint32_t> size) {
  if (!size) return;
  LLVMContext& context = stop.getContext();
  Constant* number = ConstantInt::get(Type::getInt32Ty(context), *size);
  stop.setMetadata(kPayloadRoom, MDNode::get(context, ConstantAsMetadata::get(number)));
}

}  // namespace rl::ir
