#include "cuda/codegen/kernel.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "cuda/codegen/dispatch.h"
#include "cuda/codegen/place_memory.h"
#include "cuda/codegen/ptx.h"
#include "cuda/codegen/pushed_bank.h"
#include "cuda/scheduler/bitcode.h"
#include "cuda/traversal/bitcode.h"
#include "ir/ops.h"
#include "passes/check_each.h"
#include "passes/runner.h"

using namespace llvm;

namespace rl::cuda {
namespace {

std::unique_ptr<Module> read(std::string_view bitcode, const Module& user, const KernelOptions& options) {
  std::unique_ptr<Module> module =
      cantFail(parseBitcodeFile(MemoryBufferRef(bitcode, ""), user.getContext()));
  module->setTargetTriple(user.getTargetTriple());
  module->setDataLayout(user.getDataLayout());
  if (NamedMDNode* flags = module->getModuleFlagsMetadata()) flags->eraseFromParent();
  FunctionAnalysisManager unused;
  for (Function& function : *module)
    PlaceMemoryPass{.hasLocalStack = bool(options.shape.plan.hasLocalStack)}.run(function, unused);
  return module;
}

// The linker reports its errors through the context.
void linkShaders(Module& module, const Program& program, const KernelOptions& options) {
  Linker linker(module);
  for (const auto& [code, sites] : program.members()) {
    std::unique_ptr<Module> shader = read(code->bitcode, module, options);
    // In order, since an entry point may have any name.
    auto functions = make_filter_range(*shader, [](Function& function) { return !function.isDeclaration(); });
    for (Function& function : functions) function.setName("");
    for (auto [function, continuation] : zip_equal(functions, code->continuations))
      function.setName(nameOfSite(sites[continuation.sites.front()]));
    linker.linkInModule(std::move(shader));
  }
}

// Its one parameter is the launch's Parameters.
Function* declareKernel(Module& module, const Program& program, StringRef name) {
  LLVMContext& context = module.getContext();
  IRBuilder<> builder(context);
  Function* kernel = Function::Create(FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
                                      Function::ExternalLinkage, name, module);
  kernel->setCallingConv(CallingConv::PTX_Kernel);
  kernel->setConvergent();
  kernel->addParamAttrs(0, AttrBuilder(context)
                               .addByValAttr(ArrayType::get(builder.getInt8Ty(), parameterSizeOf(program)))
                               .addAlignmentAttr(16)
                               .addAttribute("nvvm.grid_constant"));
  return kernel;
}

void placePushedWords(Module& module, const Program& program) {
  PushedBank bank(program);
  if (!bank.bytes()) return;
  for (auto [index, member] : enumerate(program.members()))
    for (const Continuation& continuation : member.code->continuations)
      bank.lowerReads(*module.getFunction(nameOfSite(member.sites[continuation.sites.front()])), index);
  bank.defineGather(*declareKernel(module, program, kGatherKernelName));
}

void defineKernel(Module& module, const Program& program, const KernelOptions& options) {
  Function* kernel = declareKernel(module, program, kKernelName);
  kernel->addFnAttr("nvvm.maxntid", std::to_string(options.shape.plan.blockSize));
  if (options.shape.registers) kernel->addFnAttr("nvvm.maxnreg", std::to_string(options.shape.registers));
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", kernel));
  AllocaInst* stack = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), options.shape.localStack));
  stack->setAlignment(Align(kFrameAlignment));
  constexpr const char* kBodies[] = {"rl_run_workgroup", "rl_run_queries", "rl_run_rays"};
  builder.CreateCall(module.getFunction(kBodies[size_t(program.kind())]), {kernel->getArg(0), stack});
  builder.CreateRetVoid();
}

// Leaves what the host names, and has all but the routines that ask otherwise inlined into the kernels.
void internalize(Module& module) {
  constexpr StringRef kPublicNames[] = {kKernelName, kGatherKernelName, kGatheredName, kBankName};
  for (GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration() || is_contained(kPublicNames, object.getName())) continue;
    object.setLinkage(GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
    auto* function = dyn_cast<Function>(&object);
    if (function && !function->hasFnAttribute(Attribute::NoInline))
      function->addFnAttr(Attribute::AlwaysInline);
  }
}

// The driver's compiler makes a direct call's caller give up its registers, also on paths that never call.
// An indirect call has a convention, by which the callee saves them.
void callIndirectly(Function& kernel) {
  Module& module = *kernel.getParent();
  for (CallInst* call : ir::collect<CallInst>(kernel)) {
    Function* callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration()) continue;
    std::string name = (callee->getName() + "_address").str();
    Constant* address = module.getOrInsertGlobal(name, nullptr, [&] {
      return new GlobalVariable(module, callee->getType(), false, GlobalValue::ExternalLinkage, callee, name,
                                nullptr, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
    });
    call->setCalledOperand(IRBuilder<>(call).CreateLoad(callee->getType(), address));
  }
}

Status assemble(Module& module, const Program& program, const KernelOptions& options) {
  passes::PassRunner runner(module, /*checksEachPass=*/false);
  linkShaders(module, program, options);
  defineDispatch(module, program, options.shape.plan);
  for (std::string_view bitcode : {schedulerBitcode(), traversalBitcode()})
    Linker::linkModules(module, read(bitcode, module, options));
  Function* onCandidate = module.getFunction("rl_on_candidate");
  onCandidate->replaceAllUsesWith(module.getFunction(
      program.kind() == KernelKind::Queries ? "rl_on_query_candidate" : "rl_on_ray_candidate"));
  onCandidate->eraseFromParent();
  RL_TRY(runner.run("link-library<define-general>"));
  defineKernel(module, program, options);
  placePushedWords(module, program);
  internalize(module);
  RL_TRY(runner.run("globaldce,function(sroa<modify-cfg>)"));
  // Inlining would remove the casts of place-memory.
  RL_TRY(runner.runOnFunctions(InferAddressSpacesPass(NVPTXAS::ADDRESS_SPACE_GENERIC)));
  // Nothing here may hoist values out of the scheduler's loop, where they would hold registers throughout.
  return runner.run(
      "always-inline,globaldce,function(sroa<modify-cfg>,instsimplify,simplifycfg,sroa<modify-cfg>,"
      "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,adce),globaldce");
}

}  // namespace

uint32_t parameterSizeOf(const Program& program) {
  return alignTo(sizeof(Parameters) + program.rootWords() * sizeof(uint32_t), 16);
}

Result<std::string> generatePtx(const Program& program, const KernelOptions& options) {
  LLVMContext context;
  context.setDiscardValueNames(!options.ir);
  Module module("pipeline", context);
  module.setTargetTriple(Triple("nvptx64-nvidia-cuda"));
  module.setDataLayout(module.getTargetTriple().computeDataLayout());
  RL_TRY(assemble(module, program, options));
  callIndirectly(*module.getFunction(kKernelName));
  if (options.isChecked) RL_TRY(passes::check(module));
  if (options.ir) *options.ir << module;
  return emitPtx(module);
}

}  // namespace rl::cuda
