#include "passes/pull_heuristic.h"

#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "ir/stage_inputs.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr unsigned kShortShader = 200;  // instructions
constexpr uint32_t kMostUseful = 11;    // registers
constexpr uint32_t kLatency = 190;      // of a sample or a write, in cycles

bool isSample(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee &&
         is_contained({"rl_image_sample", "rl_image_gather", "rl_image_fetch"}, callee->getName().str());
}

// The registers that can be delivered in the time that the shader's slowest unit needs anyway.
uint32_t usefulRegisters(const BasicBlock& block, uint32_t threads) {
  uint32_t arithmetic = count_if(make_pointer_range(block),
                                 IsaPred<BinaryOperator, UnaryOperator, CmpInst, SelectInst, IntrinsicInst>);
  uint32_t samples = count_if(block, isSample);
  uint32_t writes = count_if(block, [](const Instruction& i) { return ir::opOf(i) == ir::Op::Output; });
  return std::min(kMostUseful, std::max({4 * samples, arithmetic / 4, 8 * writes,
                                         (2 * arithmetic + kLatency * (samples + writes)) / threads}));
}

// A header, barycentrics for each way of interpolating, and the inputs.
uint64_t takenRegisters(Function& shader) {
  std::set<ir::Interpolation> modes;
  uint64_t highestIndex = 0;
  for (ir::InputOp* input : ir::collect<ir::InputOp>(shader)) {
    if (input->interpolation() > ir::Interpolation::PerVertex) modes.insert(input->interpolation());
    auto *attribute = dyn_cast<ConstantInt>(input->attribute()),
         *component = dyn_cast<ConstantInt>(input->component());
    auto* vector = dyn_cast<FixedVectorType>(input->getType());
    if (attribute && component)
      highestIndex = std::max(highestIndex, 4 * attribute->getZExtValue() + component->getZExtValue() +
                                                (vector ? vector->getNumElements() - 1 : 0));
  }
  return 3 + 4 * modes.size() + alignTo(divideCeil(highestIndex, 2), 2);
}

}  // namespace

uint32_t pushThresholdOf(Function& shader, const PushOptions& options) {
  if (!options.usesPullHeuristic || ir::stageNameOf(shader) != "fragment" || shader.size() != 1 ||
      shader.getInstructionCount() >= kShortShader)
    return options.threshold;
  uint64_t useful = usefulRegisters(shader.front(), options.threadsPerCore);
  return useful - std::min(useful, takenRegisters(shader));
}

}  // namespace rl::passes
