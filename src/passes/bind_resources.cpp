#include "passes/bind_resources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "ir/views.h"
#include "passes/lower_global_root_signature.h"
#include "passes/parameters.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

// `createValue()` where index < count and `createFallback()` elsewhere, with no select if that is known.
Value* createIfBelow(IRBuilderBase& builder, Value* index, uint32_t count, function_ref<Value*()> createValue,
                     function_ref<Value*()> createFallback) {
  Value* isBelow = count ? builder.CreateICmpULT(index, builder.getInt32(count)) : builder.getFalse();
  if (isBelow == builder.getFalse()) return createFallback();
  Value* value = createValue();
  return isBelow == builder.getTrue() ? value : builder.CreateSelect(isBelow, value, createFallback());
}

Value* lowerDescriptor(IRBuilderBase& builder, ir::DescriptorOp& descriptor, const RootSignature& signature) {
  auto binding = find_if(signature.bindings, [&](const RootBinding& candidate) {
    return candidate.set == descriptor.set() && candidate.binding == descriptor.binding();
  });
  if (binding == signature.bindings.end()) {
    builder.getContext().emitError(
        formatv("the shader uses set {0}, binding {1}, which the pipeline layout lacks", descriptor.set(),
                descriptor.binding()));
    return createZeroPage(builder);
  }
  auto createElement = [&] {
    Value* word = builder.getInt32(binding->tableWord);
    Value* table = builder.CreateIntToPtr(
        ir::createOp(builder, ir::Op::RootGlobal, word, builder.getInt64Ty()), builder.getPtrTy(), "table");
    uint64_t first = binding->offset;
    if (descriptor.part() == ir::DescriptorPart::Sampler) first += binding->samplerOffset;
    Value* index = builder.CreateZExt(descriptor.index(), builder.getInt64Ty());
    Value* distance = builder.CreateMul(index, builder.getInt64(binding->stride));
    return builder.CreatePtrAdd(table, builder.CreateAdd(distance, builder.getInt64(first)));
  };
  return createIfBelow(builder, descriptor.index(), binding->count, createElement,
                       [&] { return createZeroPage(builder); });
}

Value* lowerPushConstant(IRBuilderBase& builder, Value* index, const RootSignature& signature) {
  auto createRead = [&] {
    CallInst* read = ir::createOp(builder, ir::Op::RootGlobal, index, builder.getInt32Ty());
    if (!isa<Constant>(index))
      read->addFnAttr(
          Attribute::get(builder.getContext(), kLastRootWord, utostr(signature.constantWords - 1)));
    return read;
  };
  return createIfBelow(builder, index, signature.constantWords, createRead,
                       [&] { return builder.getInt32(0); });
}

bool parseParameter(StringRef text, RootSignature& signature) {
  if (text.consume_front("constants=")) return parseNumbers(text, &signature.constantWords);
  if (!text.consume_front("binding=")) return text.empty();
  RootBinding& entry = signature.bindings.emplace_back();
  return parseNumbers(text, {&entry.set, &entry.binding, &entry.count, &entry.tableWord, &entry.offset,
                             &entry.stride, &entry.samplerOffset});
}

}  // namespace

Expected<BindResourcesPass> BindResourcesPass::parse(StringRef parameters) {
  RootSignature signature;
  for (StringRef parameter : split(parameters, ';'))
    if (!parseParameter(parameter, signature)) return createStringError("bad parameter '" + parameter + "'");
  return BindResourcesPass(std::move(signature));
}

PreservedAnalyses BindResourcesPass::run(Function& function, FunctionAnalysisManager&) const {
  bool hasChanged =
      lowerEach<ir::DescriptorOp>(function, [&](IRBuilderBase& builder, ir::DescriptorOp& call) {
        return lowerDescriptor(builder, call, signature_);
      });
  hasChanged |=
      lowerEach<ir::OpCall<ir::Op::PushConstant>>(function, [&](IRBuilderBase& builder, CallInst& call) {
        return lowerPushConstant(builder, call.getArgOperand(0), signature_);
      });
  return preserveControlFlow(hasChanged);
}

}  // namespace rl::passes
