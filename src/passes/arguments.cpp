#include "passes/arguments.h"

#include "abi/invocation.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::passes {
namespace {

bool isHitShader(const Function& shader) {
  return ir::stageOf(shader) == Stage::ClosestHit || ir::stageOf(shader) == Stage::AnyHit;
}

bool hasPayload(const Function& shader) {
  if (ir::stageOf(shader) == Stage::Callable) return shader.hasFnAttribute(ir::kHasCallableData);
  return (isHitShader(shader) || ir::stageOf(shader) == Stage::Miss) &&
         shader.hasFnAttribute(ir::kHasPayload);
}

Argument* parameter(Function& shader, unsigned position) {
  return position < shader.arg_size() ? shader.getArg(position) : nullptr;
}

}  // namespace

Argument* payloadOf(Function& shader) { return hasPayload(shader) ? parameter(shader, 0) : nullptr; }

Argument* hitAttributesOf(Function& shader) {
  if (!isHitShader(shader) || !shader.hasFnAttribute(ir::kHasHitAttributes)) return nullptr;
  return parameter(shader, hasPayload(shader) ? 1 : 0);
}

uint32_t argumentSizeOf(Function& shader) {
  constexpr uint32_t kAttributesOffset = offsetof(abi::FrameArguments, attributes);
  switch (*ir::stageOf(shader)) {
    case Stage::Compute:
    case Stage::RayGeneration:
    case Stage::Vertex:
    case Stage::Fragment:
      return 0;
    case Stage::Miss:
    case Stage::Callable:
      return offsetof(abi::FrameArguments, hitKind);
    case Stage::ClosestHit: {
      Argument* attributes = hitAttributesOf(shader);
      if (!attributes) return kAttributesOffset;
      if (uint64_t size = attributes->getDereferenceableBytes()) return kAttributesOffset + size;
      break;
    }
    case Stage::AnyHit:
    case Stage::Intersection:
      break;  // the frame holds the committed hit's attributes, which any other group may have reported
  }
  return kAttributesOffset + abi::kMaxHitAttributeSize;
}

}  // namespace rl::passes
