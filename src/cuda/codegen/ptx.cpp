#include "cuda/codegen/ptx.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

#include "ir/memory_shortage.h"

using namespace llvm;

namespace rl::cuda {
namespace {

// Leaves out a step of the back end whose time grows with the square of a function's addresses.
struct LinearStepsOnly : OptPassGate {
  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef pass, StringRef) const override {
    return pass != "Straight line strength reduction";
  }
};

bool isHuge(const Function& function) {
  constexpr unsigned kLeastInstructions = 8192;
  return function.getInstructionCount() >= kLeastInstructions;
}

}  // namespace

Result<std::string> emitPtx(Module& module) {
  RL_TRY(ir::requireRoomToTransform(module));
  static LinearStepsOnly gate;
  if (any_of(module, isHuge)) module.getContext().setOptPassGate(gate);
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  std::string error;
  const llvm::Target* target = TargetRegistry::lookupTarget(module.getTargetTriple(), error);
  if (!target) return unsupported(error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  std::unique_ptr<TargetMachine> machine(
      target->createTargetMachine(module.getTargetTriple(), "sm_80", "+ptx78", options, std::nullopt));

  SmallString<0> ptx;
  raw_svector_ostream stream(ptx);
  auto passes = std::make_unique<legacy::PassManager>();
  const ir::AbandonOnThrow machineGuard(machine);
  const ir::AbandonOnThrow passesGuard(passes);
  passes->add(createTargetTransformInfoWrapperPass(machine->getTargetIRAnalysis()));
  machine->addPassesToEmitFile(*passes, stream, nullptr, CodeGenFileType::AssemblyFile);
  passes->run(module);
  return std::string(ptx);
}

}  // namespace rl::cuda
