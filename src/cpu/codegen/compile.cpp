#include "cpu/codegen/compile.h"

#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>
#include <numeric>

#include "cpu/codegen/describe_shader.h"
#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/lower_host_calls.h"
#include "cpu/codegen/lower_stage_io.h"
#include "cpu/codegen/registry.h"
#include "cpu/codegen/run_on_fibers.h"
#include "cpu/codegen/vectorise.h"
#include "ir/inspection.h"
#include "ir/memory_shortage.h"
#include "ir/shader.h"
#include "ir/subgroup_sizes.h"
#include "passes/keep_subgroups.h"
#include "passes/pipeline.h"

using namespace llvm;

namespace rl::cpu {
namespace {

Result<std::unique_ptr<TargetMachine>> createTargetMachine(const Machine& machine, CodeGenOptLevel level) {
  registerTargets();
  Triple triple(machine.triple);
  std::string error;
  const llvm::Target* target = TargetRegistry::lookupTarget(triple, error);
  if (!target) return unsupported(error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, machine.processor, machine.features, options, Reloc::PIC_, CodeModel::Small, level));
}

// Below this number of blocks, by default 10,000, CodeGenPrepare starts again after many of its changes. That
// takes cubic time where many bounds checks share an index.
void keepPreparationLinear() {
  if (cl::Option* blocks = cl::getRegisteredOptions().lookup("cgpp-huge-func"))
    blocks->addOccurrence(0, blocks->ArgStr, "200");
}

// With no rays there is nothing to regroup for, unless workgroups are too small to fill a batch.
bool suitsLockstep(const ShaderLayout& layout) {
  if (isGraphics(layout.stage)) return layout.sites.size() == 1;
  auto [width, height, depth] = layout.workgroupSize;
  return layout.stage == Stage::Compute && !layout.stopsFor(abi::Action::Traverse) &&
         (layout.keepsSubgroups || 2 * width * height * depth > layout.lanes);
}

// A CPU's cycle counter runs steadily, and in step on all cores. LLVM would read the steady one as zero.
void useCycleCounter(Module& module) {
  if (Function* steady = Intrinsic::getDeclarationIfExists(&module, Intrinsic::readsteadycounter))
    steady->replaceAllUsesWith(Intrinsic::getOrInsertDeclaration(&module, Intrinsic::readcyclecounter));
}

// Two vectors for each value halve the scalar work and hide latencies, but take longer to compile.
bool suitsPairs(const ShaderLayout& layout, Module& module) {
  constexpr unsigned kMostInstructions = 1500;
  auto [width, height, depth] = layout.workgroupSize;
  return layout.stage == Stage::Compute && layout.runsInLockstep && !layout.keepsSubgroups &&
         width * height * depth % abi::kMaxLanes == 0 && module.getInstructionCount() <= kMostInstructions;
}

// Rows of fewer than four lanes are not worth telling apart.
unsigned rowLanesOf(const ShaderLayout& layout) {
  if (!layout.runsInLockstep) return 0;
  auto [width, height, depth] = layout.workgroupSize;
  unsigned common = std::gcd(width, layout.lanes);
  return height * depth > 1 && common >= 4 ? common : layout.lanes;
}

bool entryIsFull(const ShaderLayout& layout) {
  auto [width, height, depth] = layout.workgroupSize;
  bool hasFullBatches = isGraphics(layout.stage)
                            ? layout.stage == Stage::Fragment
                            : layout.runsInLockstep && width * height * depth % layout.lanes == 0;
  return hasFullBatches && std::ranges::count(layout.sites, 0u, &ShaderLayout::Site::function) == 1 &&
         layout.sites[0].function == 0;
}

Status lowerStageIo(passes::PassRunner& runner, StageUse& use, std::string& report) {
  if (!isGraphics(*ir::stageOf(*ir::shadersOf(runner.module()).front()))) return {};
  raw_string_ostream stream(report);
  RL_TRY(runner.runOnFunctions(LowerStageIoPass{.result = &use, .report = &stream}));
  return runner.run("early-cse");
}

}  // namespace

void registerTargets() {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    keepPreparationLinear();
  });
}

Result<ShaderLayout> lowerToBatches(Module& module, const RootSignature& root,
                                    const CompileOptions& options) {
  const Machine& machine = options.machine;
  bool isScalar = machine.lanes == 1;
  RL_TRY(ir::checkSubgroupSize(module, abi::kSubgroupSize));
  passes::PassRunner runner(module, options.checksEachPass);
  registerPasses(runner.builder());

  RL_TRY(runner.run("bound-ids"));
  RL_TRY(passes::prepareShader(runner, root));
  if (options.beforeSplit) options.beforeSplit(module);
  StageUse use;
  std::string useReport;
  std::vector<abi::PushedWord> pushed = RL_TRY(passes::pushConstants(
      runner, root, PushMode::Default, [&] { return lowerStageIo(runner, use, useReport); }));
  if (isScalar) RL_TRY(runner.run("expand-derivatives"));
  RL_TRY(runner.runOnFunctions(passes::KeepSubgroupsPass{.alwaysMeet = isScalar}));
  RL_TRY(runner.run(isScalar ? "expand-scans,exchange-at-stops" : "expand-scans,scope-atomics"));
  RL_TRY(passes::splitShader(runner, options.report));

  ShaderLayout layout = describeShader(module);
  layout.callsHost = callsHost(module);
  RL_TRY(runner.run("lower-host-calls"));
  layout.pushed = std::move(pushed);
  layout.use = std::move(use);
  if (options.report) *options.report << useReport;
  // A batch of fragments is of one primitive.
  if (!isScalar && !layout.keepsSubgroups && layout.stage != Stage::Fragment) layout.lanes = machine.lanes;
  layout.runsInLockstep = !isScalar && suitsLockstep(layout);
  if (machine.pairsVectors && suitsPairs(layout, module)) layout.lanes = abi::kMaxLanes;
  RL_TRY(runner.runOnModule(LowerContinuationsPass{
      .lockstepLanes = layout.runsInLockstep ? layout.lanes : 0,
      .startsInSubgroups = !isScalar && layout.stage == Stage::Fragment && entryIsFull(layout)}));
  if (!isScalar && !layout.runsInLockstep)
    RL_TRY(runner.run("function(loop-simplify,lcssa,unroll-frame-loops)"));
  RL_TRY(
      runner.run("function(expand-memory-intrinsics,split-indices,early-cse<memssa>,simplifycfg,"
                 "loop-mssa(licm<no-allowspeculation>),dse,lower-switch,make-reducible,loop-simplify,lcssa,"
                 "cluster-accesses)"));
  if (ir::servesDebugger(module)) RL_TRY(runner.runOnModule(RunOnFibersPass{.layout = &layout}));
  RL_TRY(runner.runOnModule(VectorisePass{
      .shape = {isScalar ? 1 : layout.lanes, machine.hasMaskRegisters, Triple(machine.triple).isX86()},
      .rowLanes = rowLanesOf(layout),
      .entryIsFull = entryIsFull(layout)}));
  RL_TRY(runner.run("cut-functions,function(instsimplify,adce),strip-dead-prototypes"));
  return layout;
}

Result<std::string> generateCode(Module& module, const Machine& machine, CodeFormat format) {
  RL_TRY(ir::requireRoomToTransform(module));
  std::unique_ptr<TargetMachine> target = RL_TRY(createTargetMachine(
      machine, ir::servesDebugger(module) ? CodeGenOptLevel::None : CodeGenOptLevel::Less));
  module.setTargetTriple(target->getTargetTriple());
  module.setDataLayout(target->createDataLayout());
  useCycleCounter(module);
  for (Function& function : module)
    if (!function.isDeclaration()) function.addFnAttr("probe-stack", "inline-asm");

  SmallString<0> code;
  raw_svector_ostream stream(code);
  auto passes = std::make_unique<legacy::PassManager>();
  const ir::AbandonOnThrow targetGuard(target);
  const ir::AbandonOnThrow passesGuard(passes);
  target->addPassesToEmitFile(
      *passes, stream, nullptr,
      format == CodeFormat::Object ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile);
  passes->run(module);
  return std::string(code);
}

}  // namespace rl::cpu
