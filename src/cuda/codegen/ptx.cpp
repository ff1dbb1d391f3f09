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

// The time of these steps of the back end grows with the square of a function's size. Each is left out from
// this many instructions.
constexpr std::pair<const char*, unsigned> kQuadraticSteps[] = {
    {"canon-freeze", 8192}, {"nary-reassociate", 8192}, {"slsr", 8192}, {"machine-sink", 65'536}};

class LinearStepsOnly : public OptPassGate {
 public:
  explicit LinearStepsOnly(Module& module)
      : context_(module.getContext()), usual_(context_.getOptPassGate()) {
    for (const Function& function : module) size_ = std::max(size_, function.getInstructionCount());
    context_.setOptPassGate(*this);
  }
  LinearStepsOnly(const LinearStepsOnly&) = delete;
  ~LinearStepsOnly() override { context_.setOptPassGate(usual_); }

  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef pass, StringRef) const override {
    return none_of(kQuadraticSteps,
                   [&](const auto& step) { return pass == step.first && size_ >= step.second; });
  }

 private:
  LLVMContext& context_;
  OptPassGate& usual_;
  unsigned size_ = 0;
};

}  // namespace

Result<std::string> emitPtx(Module& module) {
  RL_TRY(ir::requireRoomToTransform(module));
  LinearStepsOnly gate(module);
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
