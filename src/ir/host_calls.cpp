#include "ir/host_calls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/xxhash.h>

#include "ir/checks.h"
#include "ir/stage_inputs.h"
#include "ir/values.h"
#include "ir/views.h"
#include "support/serialise.h"

using namespace llvm;

namespace rl::ir {
namespace {

std::array<Value*, 3> createId(IRBuilderBase& builder, Stage stage) {
  Type* word = builder.getInt32Ty();
  auto read = [&](StageValue value, uint32_t component = 0) {
    return createOp(builder, Op::StageValue, {builder.getInt32(uint32_t(value)), builder.getInt32(component)},
                    isFloat(value) ? builder.getFloatTy() : word);
  };
  if (stage == Stage::Vertex)
    return {read(StageValue::VertexIndex), read(StageValue::InstanceIndex), builder.getInt32(0)};
  if (stage == Stage::Fragment)
    return {builder.CreateFPToSI(read(StageValue::FragCoord, 0), word),
            builder.CreateFPToSI(read(StageValue::FragCoord, 1), word),
            builder.CreateZExt(createOp(builder, Op::IsHelper), word)};
  auto axis = [&](uint32_t axis) { return createBuiltin(builder, Builtin::GlobalId, axis); };
  return {axis(0), axis(1), axis(2)};
}

}  // namespace

StringRef HostOp::text() const {
  StringRef text;
  return getConstantStringInfo(getArgOperand(3), text) ? text : "";
}

CallInst* createHostCall(IRBuilderBase& builder, abi::Event event, Stage stage, ArrayRef<Value*> values,
                         StringRef text, uint32_t ordinal) {
  Constant* string = ConstantPointerNull::get(builder.getPtrTy());
  if (!text.empty()) string = builder.CreateGlobalString(text, "text");
  SmallVector<Value*> operands{builder.getInt32(uint32_t(event)), builder.getInt32(uint32_t(stage)),
                               builder.getInt32(ordinal), string};
  append_range(operands, createId(builder, stage));
  append_range(operands, values);
  return createOp(builder, Op::Host, operands);
}

// Copies of a line, as in shaders that include one file, are one site.
Constant* bytesOfSite(Module& module, const SiteDescription& site) {
  const uint32_t line = site.location ? site.location->getLine() : 0;
  const std::string_view file = line ? site.location->getFilename() : "", text = site.text;
  std::string identity = serialise(site.event, site.stage, file, line, text);
  if (file.empty()) identity += serialise(identityOf(module), line ? 0 : site.ordinal);
  const abi::CallSite head{
      site.event,           site.stage, uint32_t(xxh3_64bits(identity)), line, uint32_t(file.size()),
      uint32_t(text.size())};
  std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
  return ConstantDataArray::getString(module.getContext(), bytes.append(file).append(text), false);
}

GlobalVariable* createSite(Module& module, Constant* bytes) {
  auto* site = new GlobalVariable(module, bytes->getType(), true, GlobalValue::PrivateLinkage, bytes, "site");
  site->setAlignment(Align(alignof(abi::CallSite)));
  return site;
}

void eraseUnusedTexts(Module& module) {
  for (GlobalVariable& text : make_early_inc_range(module.globals()))
    if (text.hasPrivateLinkage() && text.use_empty()) text.eraseFromParent();
}

Value* createHostField(IRBuilderBase& builder, size_t offset) {
  Value* field = createOffset(builder, createOp(builder, Op::Globals), offsetof(abi::DispatchGlobals, host));
  return createOffset(builder, createInvariantLoad(builder, builder.getPtrTy(), field, Align(8)), offset);
}

}  // namespace rl::ir
