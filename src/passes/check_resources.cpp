#include "passes/check_resources.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>

#include "abi/check_marks.h"
#include "abi/descriptors.h"
#include "abi/graphics.h"
#include "abi/image.h"
#include "ir/checks.h"
#include "ir/shader.h"
#include "ir/values.h"
#include "passes/check_builder.h"
#include "passes/lower_buffer_addresses.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::Event;

// Where a function of shaderlib/images.h has its operands. The image is the first.
struct ImageOperands {
  unsigned sampler = 0, x = 0, level = 0, texel = 0;  // 0 if it has none
};

std::optional<ImageOperands> imageOperandsOf(const CallInst& call) {
  StringRef name = call.getCalledOperand()->getName();
  if (!name.consume_front("rl_image_")) return std::nullopt;
  return StringSwitch<ImageOperands>(name)
      .Case("read", {.x = 3})
      .Case("write", {.x = 3, .texel = 6})
      .Case("texel_address", {.x = 2})
      .Case("fetch", {.x = 2, .level = 5})
      .Cases({"sample", "sample_gradient", "lod", "gather"}, {.sampler = 1})
      .Default({});
}

// Null if it is chosen at run time. Looks through the test of a handle that has been in a variable.
ir::DescriptorOp* originOf(Value* descriptor) {
  using namespace PatternMatch;
  Value* handle = nullptr;
  if (match(descriptor, m_Select(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(handle), m_Zero()), m_Value(),
                                 m_Deferred(handle))))
    descriptor = handle;
  while (auto* field = dyn_cast<GetElementPtrInst>(descriptor)) descriptor = field->getPointerOperand();
  return dyn_cast<ir::DescriptorOp>(descriptor);
}

// A check that stays can keep its loop from being unrolled.
void dropNeedlessIndexChecks(Function& shader, FunctionAnalysisManager& analyses) {
  for (ir::CheckIndexOp* check : ir::collect<ir::CheckIndexOp>(shader)) {
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(shader);
    Value* narrow =
        isa<SExtInst>(check->index()) ? cast<SExtInst>(check->index())->getOperand(0) : check->index();
    const SCEV* index = evolution.getSCEV(narrow);
    if (!isIntN(narrow->getType()->getIntegerBitWidth(), check->count())) continue;
    const SCEV* count = evolution.getConstant(narrow->getType(), check->count());
    if (evolution.isKnownPredicateAt(ICmpInst::ICMP_ULT, index, count, check) ||
        (evolution.isKnownNonNegative(index) &&
         evolution.isKnownPredicateAt(ICmpInst::ICMP_SLT, index, count, check)))
      ir::replace(check, ConstantInt::getTrue(shader.getContext()));
  }
}

class ResourceChecker {
 public:
  ResourceChecker(Function& shader, const RootSignature& root) : root_(root), b_(shader) {}

  void check(CallInst* call) {
    b_.SetInsertPoint(call);
    if (auto* access = dyn_cast<ir::BufferAddressOp>(call)) return checkBuffer(*access);
    if (auto* index = dyn_cast<ir::CheckIndexOp>(call)) return checkIndex(*index);
    if (auto* trace = dyn_cast<ir::TraceOp>(call)) return checkStructure(trace->structure());
    if (auto* query = dyn_cast<ir::QueryInitializeOp>(call)) return checkStructure(query->structure());
    if (ir::opOf(*call) == ir::Op::Output) return checkOutput(*call);
    if (std::optional<ImageOperands> operands = imageOperandsOf(*call)) checkImage(*call, *operands);
  }

 private:
  Value* loadField(Type* type, Value* descriptor, size_t offset) {
    return ir::createInvariantLoad(b_, type, ir::createOffset(b_, descriptor, offset));
  }

  Value* contentOfBuffer(Value* descriptor) {
    return loadField(b_.getInt64Ty(), descriptor, offsetof(abi::BufferDescriptor, address));
  }

  Value* contentOfImage(Value* descriptor) {
    Value* mark = loadField(b_.getInt32Ty(), descriptor, offsetof(abi::ImageDescriptor, layerPitch));
    return b_.CreateOr(loadField(b_.getInt64Ty(), descriptor, offsetof(abi::ImageDescriptor, address)),
                       b_.CreateZExt(mark, b_.getInt64Ty()));
  }

  std::string nameOf(Value* descriptor) {
    ir::DescriptorOp* origin = originOf(descriptor);
    if (origin && origin->hasFnAttr(ir::kResourceName))
      return origin->getFnAttr(ir::kResourceName).getValueAsString().str();
    return origin ? formatv("set {0}, binding {1}", origin->set(), origin->binding()).str() : "its binding";
  }

  // `content` is 0 if the descriptor was never written, abi::kNullOnPurpose if it is null, or
  // abi::kDestroyed.
  void reportIf(Value* isFaulty, Event event, Value* descriptor, Value* content, ArrayRef<Value*> more = {}) {
    SmallVector<Value*, 12> values{b_.getInt32(0), b_.getInt32(1), content};
    if (ir::DescriptorOp* origin = originOf(descriptor)) {
      values[0] = origin->index();
      for (const RootBinding& binding : root_.bindings)
        if (binding.set == origin->set() && binding.binding == origin->binding())
          values[1] = b_.getInt32(binding.count);
    }
    append_range(values, more);
    b_.callHostIf(isFaulty, event, values, nameOf(descriptor));
  }

  void checkWritten(Value* descriptor, Value* content) {
    reportIf(b_.CreateIsNull(
                 b_.CreateAnd(content, b_.CreateNot(ConstantInt::get(content->getType(), abi::kDestroyed)))),
             Event::BadDescriptor, descriptor, content);
  }

  void checkBuffer(ir::BufferAddressOp& access) {
    Value* descriptor = access.descriptor();
    if (root_.hasRobustBuffers) return checkWritten(descriptor, contentOfBuffer(descriptor));
    Value* size = loadField(b_.getInt32Ty(), descriptor, offsetof(abi::BufferDescriptor, size));
    reportIf(b_.CreateNot(createIsInside(b_, access)), Event::OutsideBuffer, descriptor,
             contentOfBuffer(descriptor),
             {b_.getInt1(access.isForWriting()), access.offset(), b_.getInt32(access.size()), size});
  }

  void checkIndex(ir::CheckIndexOp& check) {
    if (check.isInBuffer() && root_.hasRobustBuffers) return ir::replace(&check, b_.getTrue());
    Value* isInside = b_.CreateICmpULT(check.index(), b_.getInt64(check.count()));
    b_.callHostIf(b_.CreateNot(isInside), Event::OutsideArray, {check.index(), b_.getInt32(check.count())});
    ir::replace(&check, isInside);
  }

  // The host judges the structure itself.
  void checkStructure(Value* structure) {
    auto* load = dyn_cast<LoadInst>(structure);
    if (load && originOf(load->getPointerOperand())) checkWritten(load->getPointerOperand(), load);
  }

  void checkImage(CallInst& call, const ImageOperands& operands) {
    Value* image = call.getArgOperand(0);
    if (!operands.x || root_.hasRobustImages) checkWritten(image, contentOfImage(image));
    // A combined image and sampler is written as one.
    if (Value* sampler = call.getArgOperand(operands.sampler);
        operands.sampler && nameOf(sampler) != nameOf(image)) {
      checkWritten(sampler, loadField(b_.getInt32Ty(), sampler, offsetof(abi::SamplerDescriptor, state)));
    }
    if (!operands.x) return;
    Value* isInside = checkTexel(call, operands);
    if (operands.texel) checkStore(call, operands, isInside);
  }

  Value* callLibrary(StringRef name, ArrayRef<Value*> operands) {
    auto* type =
        FunctionType::get(b_.getInt32Ty(), map_to_vector(operands, std::mem_fn(&Value::getType)), false);
    return b_.CreateCall(b_.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), operands);
  }

  // Workgroups that cover an image may hang over its edge, and their invocations then name their own texels.
  Value* createIsOverhang(unsigned axis, Value* coordinate, Value* side) {
    if (b_.stage() != Stage::Compute) return b_.getFalse();
    auto read = [&](ir::Builtin builtin) { return ir::createBuiltin(b_, builtin, axis); };
    return b_.CreateAnd(b_.CreateICmpEQ(coordinate, read(ir::Builtin::GlobalId)),
                        b_.CreateICmpULT(b_.CreateSub(coordinate, read(ir::Builtin::LocalId)), side));
  }

  // Gives whether it lies in the image.
  Value* checkTexel(CallInst& call, const ImageOperands& operands) {
    Value* image = call.getArgOperand(0);
    auto shape = abi::ImageShape(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue());
    if (shape == abi::kCube || shape == abi::kCubeArray) shape = abi::k2DArray;  // faces count as layers
    const unsigned axes = shape == abi::k1D ? 1 : shape == abi::k2D || shape == abi::k1DArray ? 2 : 3;
    Value* level = operands.level ? call.getArgOperand(operands.level) : b_.getInt32(0);
    Value* levels = callLibrary("rl_image_levels", image);
    SmallVector<Value*, 10> values{b_.getInt1(operands.texel), nullptr, level, levels};
    Value* isInside = b_.CreateICmpULT(level, levels);
    Value* isHarmless = isInside;
    for (unsigned axis : seq(axes)) {
      Value* coordinate = call.getArgOperand(operands.x + axis);
      Value* side = callLibrary("rl_image_size", {image, b_.getInt32(shape), level, b_.getInt32(axis)});
      Value* fits = b_.CreateICmpULT(coordinate, side);
      isInside = b_.CreateAnd(isInside, fits);
      isHarmless = b_.CreateAnd(isHarmless, b_.CreateOr(fits, createIsOverhang(axis, coordinate, side)));
      values.append({coordinate, side});
    }
    values[1] = isHarmless;
    if (!root_.hasRobustImages)
      reportIf(b_.CreateNot(isInside), Event::OutsideImage, image, contentOfImage(image), values);
    return isInside;
  }

  // The host knows whether the format has these channels, and as floats.
  void checkStore(CallInst& write, const ImageOperands& operands, Value* isInside) {
    SmallVector<Value*, 8> values{write.getArgOperand(0)};
    for (unsigned axis : seq(3)) values.push_back(write.getArgOperand(operands.x + axis));
    Value* hasNan = b_.getFalse();
    for (unsigned channel : seq(4)) {
      values.push_back(b_.CreateBitCast(write.getArgOperand(operands.texel + channel), b_.getFloatTy()));
      hasNan = b_.CreateOr(b_.CreateFCmpUNO(values.back(), values.back()), hasNan);
    }
    Value* isAllowed = b_.askHostIf(b_.CreateAnd(hasNan, isInside), Event::StoredNan, values,
                                    nameOf(write.getArgOperand(0)));
    write.setArgOperand(operands.x, b_.CreateSelect(isAllowed, values[1], b_.getInt32(-1)));
  }

  void checkOutput(CallInst& output) {
    Value* value = output.getArgOperand(1);
    // Outputs are written at the shader's end, which has no line.
    if (auto* made = dyn_cast<Instruction>(value); made && !output.getDebugLoc())
      b_.SetCurrentDebugLocation(made->getDebugLoc());
    const uint64_t row = cast<ConstantInt>(output.getArgOperand(0))->getZExtValue();
    if (b_.stage() == Stage::Fragment && value->getType()->isFloatTy() && row < abi::kDepthOutput)
      b_.callHostIf(b_.CreateFCmpUNO(value, value), Event::OutputNan, {b_.getInt32(row), value});
  }

  const RootSignature& root_;
  CheckBuilder b_;
};

}  // namespace

Expected<CheckResourcesPass> CheckResourcesPass::parse(StringRef parameters) {
  if (!parameters.empty() && parameters != "robust")
    return createStringError("the only parameter is `robust`");
  const bool isRobust = !parameters.empty();
  return CheckResourcesPass{.root = {.hasRobustBuffers = isRobust, .hasRobustImages = isRobust}};
}

PreservedAnalyses CheckResourcesPass::run(Function& shader, FunctionAnalysisManager& analyses) const {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  dropNeedlessIndexChecks(shader, analyses);
  ResourceChecker checker(shader, root);
  for (CallInst* call : ir::collect<CallInst>(shader)) checker.check(call);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
