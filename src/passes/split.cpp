#include "passes/split.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "ir/continuations.h"
#include "ir/inspection.h"
#include "ir/pushed.h"
#include "ir/shader.h"
#include "passes/split_clone.h"
#include "passes/split_rematerialise.h"

using namespace llvm;

namespace rl::passes {
namespace {

SplitShader demote(Function& shader, std::vector<Stop> stops, const Crossings& spilled,
                   const FrameLayout& layout) {
  SplitShader split{shader, std::move(stops)};
  for (const FrameEntry& variable : layout.variables) split.frameOffsets[variable.value] = variable.offset;
  for (const FrameEntry& spill : layout.spills) {
    BasicBlock* block = spill.value->getParent();
    split.spills.push_back(
        {DemoteRegToStack(*spill.value), block, spill.offset, spilled.find(spill.value)->second.stops});
  }
  for (LifetimeIntrinsic* marker : ir::collect<LifetimeIntrinsic>(shader)) marker->eraseFromParent();

  // Variables move to a block that no continuation clones; each makes those that it uses.
  BasicBlock* declarations = BasicBlock::Create(shader.getContext(), "", &shader);
  for (AllocaInst* variable : ir::collect<AllocaInst>(shader))
    variable->moveBefore(*declarations, declarations->end());
  return split;
}

bool mayPointToVariable(const FrameEntry& spill) {
  if (!spill.value->getType()->isPointerTy()) return false;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(spill.value, objects, nullptr, /*MaxLookup=*/0);
  return any_of(objects, IsaPred<AllocaInst>);
}

void tidy(Function& continuation) {
  for (BasicBlock& block : make_early_inc_range(continuation)) MergeBlockIntoPredecessor(&block);
  SmallVector<WeakTrackingVH> instructions(make_pointer_range(llvm::instructions(continuation)));
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(instructions);
}

// The site that a continuation yields to, if it does nothing else.
std::optional<uint32_t> forwardedSite(Function& continuation) {
  auto* leave = dyn_cast<ir::LeaveOp>(&continuation.front().front());
  if (!leave || leave->action() != abi::Action::Yield) return std::nullopt;
  return leave->site();
}

// Lets one function serve the sites whose code is the same, or only leads to it. The scheduler then has fewer
// queues to fill. Where subgroups are kept, the yield between two sites matters.
void merge(std::vector<Function*>& bySite, bool keepsSubgroups) {
  GlobalNumberState numbers;
  std::multimap<stable_hash, Function*> distinct;
  for (size_t site = bySite.size() - 1; site > 0; --site) {
    Function* function = bySite[site];
    if (std::optional<uint32_t> target = forwardedSite(*function); target > site && !keepsSubgroups)
      bySite[site] = bySite[*target];
    stable_hash hash = StructuralHash(*function, /*DetailedHash=*/true);
    for (auto& [_, other] : make_range(distinct.equal_range(hash)))
      if (FunctionComparator(function, other, &numbers).compare() == 0) bySite[site] = other;
    if (bySite[site] == function)
      distinct.emplace(hash, function);
    else
      function->eraseFromParent();
  }
}

void printFrame(raw_ostream& out, Function& shader, const FrameLayout& layout) {
  out << stageName(*ir::stageOf(shader)) << " shader " << shader.getName() << '\n';
  uint32_t pushed = 0;
  for (ir::PushedOp* read : ir::collect<ir::PushedOp>(shader)) pushed = std::max(pushed, read->index() + 1);
  if (pushed) out << "  pushed words: " << pushed << '\n';
  out << "  query slots: " << ir::numberOf(shader, ir::kQuerySlots) << '\n'
      << "  spills: " << layout.spills.size() << " values in " << layout.spillSize << " bytes\n"
      << "  frame: " << layout.size << " bytes\n";
  if (layout.size) layout.print(out);
}

void printContinuations(raw_ostream& out, ArrayRef<Function*> bySite) {
  SetVector<Function*> functions(bySite.begin(), bySite.end());
  out << "  continuations: " << functions.size() - 1 << '\n';
  for (Function* function : functions) {
    out << "    " << function->getName() << ": " << function->getInstructionCount()
        << " instructions, at site ";
    interleaveComma(ir::sitesOf(*function), out);
    out << '\n';
  }
}

void keepWhole(Function& shader) {
  ir::setNumber(shader, ir::kFrameSize, ir::numberOf(shader, ir::kArgumentSize));
  ir::addSite(shader, 0);
}

void splitShader(Function& shader, raw_ostream* report) {
  removeUnreachableBlocks(shader);
  if (ir::servesDebugger(*shader.getParent())) return keepWhole(shader);
  std::vector<Stop> stops = placeStops(shader);
  rematerialise(shader, stops);
  Crossings spilled = findCrossings(shader, stops);
  FrameLayout layout = layOutFrame(shader, spilled);
  if (layout.size > kMaxPrivateMemory)
    return shader.getContext().emitError("the shader needs " + Twine(layout.size) +
                                         " bytes of private memory; the limit is " +
                                         Twine(kMaxPrivateMemory));
  if (report) printFrame(*report, shader, layout);
  if (any_of(layout.spills, mayPointToVariable)) shader.addFnAttr(ir::kFrameEscapes);

  SplitShader split = demote(shader, std::move(stops), spilled, layout);
  std::vector<Function*> bySite;
  for (uint32_t site = 0; site <= split.stops.size(); ++site) {
    bySite.push_back(cloneContinuation(split, site));
    tidy(*bySite.back());
  }
  merge(bySite, shader.hasFnAttribute(ir::kKeepsSubgroups));

  Function& entry = *bySite.front();
  entry.setAttributes(shader.getAttributes());
  entry.takeName(&shader);
  shader.eraseFromParent();
  ir::setNumber(entry, ir::kFrameSize, layout.size);
  for (auto [site, function] : enumerate(bySite)) ir::addSite(*function, site);
  if (report) printContinuations(*report, bySite);
}

}  // namespace

Expected<SplitPass> SplitPass::parse(StringRef parameters) {
  if (!parameters.empty() && parameters != "report")
    return createStringError("the only parameter is `report`");
  return SplitPass{.report = parameters.empty() ? nullptr : &outs()};
}

PreservedAnalyses SplitPass::run(Module& module, ModuleAnalysisManager& analyses) const {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  for (Function* shader : ir::shadersOf(module)) splitShader(*shader, report);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
