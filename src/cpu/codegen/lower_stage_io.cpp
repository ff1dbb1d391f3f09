#include "cpu/codegen/lower_stage_io.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "cpu/codegen/stage_block.h"
#include "ir/pushed.h"
#include "ir/shader.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using ir::Interpolation;

// The lint has checked that these are constants, and in range.
uint32_t rowOf(const CallInst& input) {
  auto operand = [&](unsigned index) {
    return cast<ConstantInt>(input.getArgOperand(index))->getZExtValue();
  };
  return 4 * operand(0) + operand(1);
}

std::optional<uint32_t> rowOf(const Argument& parameter) {
  uint32_t row = 0;
  Attribute source =
      parameter.getParent()->getAttributes().getParamAttr(parameter.getArgNo(), ir::kFromInput);
  return source.isValid() && to_integer(source.getValueAsString(), row) ? std::optional(row) : std::nullopt;
}

// Shaders declare distances that they never write. The rasteriser takes zero for a row that is absent.
bool isNeedless(const ir::OutputOp& output, const Function& shader) {
  if (ir::stageOf(shader) == Stage::Fragment)
    return output.row() == abi::kDepthOutput && shader.hasFnAttribute(ir::kHasEarlyTests);
  const auto* constant = dyn_cast<Constant>(output.value());
  return output.row() >= abi::kLayerOutput && constant && constant->isNullValue();
}

bool isStop(const Instruction& instruction) { return ir::hasProperty(instruction, ir::kStop); }

void print(raw_ostream& out, const Function& shader, const StageUse& use) {
  const size_t pushed = count_if(shader.args(), [](const Argument& each) { return rowOf(each).has_value(); });
  out << "  inputs: " << use.inputs.size() << ", of which " << pushed << " pushed\n"
      << "  outputs: " << use.outputs.size() << '\n';
  const std::pair<bool, const char*> flags[] = {{use.hasSideEffects, "has side effects"},
                                                {use.readsAttachments, "reads attachments"},
                                                {shader.hasFnAttribute(ir::kDiscards), "discards"},
                                                {use.runsPerSample, "runs for each sample"},
                                                {use.hasEarlyTests, "has early tests"}};
  for (auto [holds, text] : flags)
    if (holds) out << "  " << text << '\n';
}

class StageLowering {
 public:
  explicit StageLowering(Function& shader) : shader_(shader), stage_(*ir::stageOf(shader)) {}

  StageUse run() {
    use_ = {.hasSideEffects = any_of(instructions(shader_), ir::hasSideEffect),
            .readsAttachments = shader_.hasFnAttribute(ir::kReadsAttachments),
            .runsPerSample = shader_.hasFnAttribute(ir::kRunsPerSample),
            .hasEarlyTests = shader_.hasFnAttribute(ir::kHasEarlyTests)};
    listInputs();
    if (any_of(instructions(shader_), isStop)) readInputsFirst();
    lowerPushedInputs();
    passes::lowerEach<ir::InputOp>(shader_, std::bind_front(&StageLowering::pull, this));
    passes::lowerEach<ir::InputAtOp>(shader_, std::bind_front(&StageLowering::pullAt, this));
    passes::lowerEach<ir::StageValueOp>(shader_, std::bind_front(&StageLowering::builtin, this));
    lowerOutputs();
    return use_;
  }

 private:
  void listInputs() {
    std::set<uint32_t> rows;
    for (const Argument& parameter : shader_.args())
      if (std::optional<uint32_t> row = rowOf(parameter)) rows.insert(*row);
    for (const CallInst* call : ir::collect<CallInst>(shader_))
      if (isa<ir::InputOp, ir::InputAtOp>(call)) rows.insert(rowOf(*call));
    use_.inputs.assign(rows.begin(), rows.end());
  }

  // After a stop, the lanes of a batch are no longer of one primitive, and a spill is the cheaper way.
  void readInputsFirst() {
    for (CallInst* call : ir::collect<CallInst>(shader_))
      if (isa<ir::InputOp, ir::StageValueOp>(call)) {
        call->removeFromParent();
        call->insertBefore(shader_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      }
  }

  uint32_t slotOf(uint32_t row) const { return lower_bound(use_.inputs, row) - use_.inputs.begin(); }

  Value* plainInput(IRBuilderBase& builder, Type* type, uint32_t row) const {
    StageBlock block(builder, stage_);
    if (stage_ == Stage::Fragment) return block.flatInput(type, slotOf(row));
    return ir::createInvariantLoad(builder, type,
                                   block.wordOf(offsetof(abi::VertexBlock, inputs) + row * sizeof(abi::Row)));
  }

  void lowerPushedInputs() {
    IRBuilder<> builder(shader_.getContext());
    builder.SetInsertPointPastAllocas(&shader_);
    for (Argument& parameter : shader_.args())
      if (std::optional<uint32_t> row = rowOf(parameter))
        parameter.replaceAllUsesWith(plainInput(builder, parameter.getType(), *row));
  }

  Value* interpolate(IRBuilderBase& builder, const CallInst& input, Interpolation mode, PixelOffset offset) {
    bool isLinear = mode >= Interpolation::Linear;
    return StageBlock(builder, stage_).interpolate(slotOf(rowOf(input)), isLinear, offset);
  }

  Value* pull(IRBuilderBase& builder, const ir::InputOp& input) {
    Interpolation mode = input.interpolation();
    if (mode <= Interpolation::PerVertex) return plainInput(builder, input.getType(), rowOf(input));
    StageBlock block(builder, stage_);
    bool isCentroid = mode == Interpolation::PerspectiveCentroid || mode == Interpolation::LinearCentroid;
    return interpolate(builder, input, mode, isCentroid ? block.centroidOffset() : block.usualOffset());
  }

  Value* pullAt(IRBuilderBase& builder, const ir::InputAtOp& input) {
    Value* centre = ConstantFP::get(builder.getFloatTy(), 0.5);
    return interpolate(
        builder, input, input.interpolation(),
        {builder.CreateFAdd(input.offset(0), centre), builder.CreateFAdd(input.offset(1), centre)});
  }

  Value* builtin(IRBuilderBase& builder, const ir::StageValueOp& read) {
    return StageBlock(builder, stage_).value(read.value(), read.component());
  }

  void lowerOutputs() {
    const size_t first =
        stage_ == Stage::Vertex ? offsetof(abi::VertexBlock, outputs) : offsetof(abi::FragmentBlock, outputs);
    SmallVector<ir::OutputOp*> outputs = ir::collect<ir::OutputOp>(shader_);
    std::set<uint32_t> rows;
    for (const ir::OutputOp* output : outputs)
      if (!isNeedless(*output, shader_)) rows.insert(output->row());
    for (ir::OutputOp* output : outputs) {
      IRBuilder<> builder(output);
      if (rows.contains(output->row()))
        builder.CreateStore(output->value(),
                            StageBlock(builder, stage_).wordOf(first + output->row() * sizeof(abi::Row)));
      output->eraseFromParent();
    }
    use_.outputs.assign(rows.begin(), rows.end());
  }

  Function& shader_;
  Stage stage_;
  StageUse use_;
};

}  // namespace

Expected<LowerStageIoPass> LowerStageIoPass::parse(StringRef parameters) {
  if (!parameters.empty() && parameters != "report")
    return createStringError("the only parameter is `report`");
  return LowerStageIoPass{.report = parameters.empty() ? nullptr : &outs()};
}

PreservedAnalyses LowerStageIoPass::run(Function& function, FunctionAnalysisManager&) const {
  std::optional<Stage> stage = ir::stageOf(function);
  if (!stage || !isGraphics(*stage)) return PreservedAnalyses::all();
  StageUse use = StageLowering(function).run();
  if (report) print(*report, function, use);
  if (result) *result = std::move(use);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cpu
