#include "frontend/opencl/program.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

#include "frontend/opencl/address_spaces.h"
#include "frontend/opencl/arithmetic.h"
#include "frontend/opencl/clang.h"
#include "frontend/opencl/entry.h"
#include "frontend/opencl/failures.h"
#include "frontend/opencl/layout.h"
#include "frontend/opencl/libraries.h"
#include "frontend/opencl/printing.h"
#include "frontend/opencl/program_variables.h"
#include "frontend/opencl/raytracing/raytracing.h"
#include "frontend/opencl/reflection.h"
#include "frontend/opencl/refusals.h"
#include "frontend/opencl/synchronisation.h"
#include "passes/runner.h"

using namespace llvm;

namespace rl::opencl {
namespace {

Status runPasses(Module& module, StringRef pipeline) {
  return passes::PassRunner(module, false).run(pipeline);
}

// What no kernel reaches may be unsupported, and nothing else may clash with a library's names.
Status keepOnlyKernels(Module& module) {
  for (const char* list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  for (GlobalObject& object : module.global_objects()) {
    object.setComdat(nullptr);
    auto* function = dyn_cast<Function>(&object);
    if (function && isKernel(*function))
      object.setLinkage(GlobalValue::ExternalLinkage);
    else if (!object.isDeclaration())
      object.setLinkage(GlobalValue::InternalLinkage);
  }
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata()))
    if (node.getName().starts_with("opencl.")) node.eraseFromParent();
  return runPasses(module, "globaldce");
}

Status resolveBuiltins(Module& module) {
  RL_TRY(linkLibrary(module, rayTracingBitcode()));
  RL_TRY(resolveRayTracing(module));
  RL_TRY(linkLibrary(module, ownBitcode()));
  for (Function& function : module) lowerSynchronisation(function);
  RL_TRY(runPasses(module, "globaldce"));
  RL_TRY(linkLibclc(module));
  // libclc's asynchronous copies end with a barrier.
  for (Function& function : module) lowerSynchronisation(function);
  return {};
}

Status lowerToShaders(Module& module, std::span<const Kernel> kernels) {
  adoptShaderLayout(module);
  flattenAddressSpaces(module);
  for (const Kernel& kernel : kernels) makeShader(module, kernel);
  RL_TRY(runPasses(module, "function(lower-expect,expand-reductions)"));
  for (Function& function : module) defineArithmetic(function);
  // Variables that are only ever accessed as scalars fall apart into scalars.
  RL_TRY(runPasses(module, "function(scalarizer<load-store>,sroa<preserve-cfg>)"));
  std::string faults;
  raw_string_ostream stream(faults);
  if (!verifyModule(module, &stream)) return {};
  return makeError(ErrorKind::Internal, "the program became invalid IR: ", faults);
}

std::vector<uint32_t> wordsOf(const Module& module) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  WriteBitcodeToFile(module, stream);
  std::vector<uint32_t> words(divideCeil(bytes.size(), sizeof(uint32_t)));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

Result<Program> build(std::string_view text, const std::string& path, const BuildOptions& options) {
  ClangOutput output = RL_TRY(runClang(text, path, rayTracingHeader(), options));
  LLVMContext context;
  Expected<std::unique_ptr<Module>> parsed = parseBitcodeFile({output.bitcode, path}, context);
  if (!parsed)
    return unsupported("cannot read what clang made of ", path, ": ", toString(parsed.takeError()));
  Module& module = **parsed;

  Program program{.warnings = std::move(output.warnings)};
  for (const Function& function : make_filter_range(module, isKernel))
    program.kernels.push_back(RL_TRY(describeKernel(function)));
  if (program.kernels.empty()) return invalidInput(path, " has no kernel");
  stripNonLineTableDebugInfo(module);
  RL_TRY(keepOnlyKernels(module));
  RL_TRY(checkRecursion(module));
  // resolveRayTracing optimises. What the libraries bring is defined later.
  for (Function& function : module) defineArithmetic(function);
  program.variables = RL_TRY(layOutProgramVariables(module));
  program.strings = RL_TRY(lowerPrinting(module));
  RL_TRY(resolveBuiltins(module));
  for (Kernel& kernel : program.kernels) kernel.mayFail = lowerFailures(*module.getFunction(kernel.name));
  RL_TRY(checkProgram(module));
  RL_TRY(lowerToShaders(module, program.kernels));
  program.code = wordsOf(module);
  return program;
}

Result<const Kernel*> Program::kernelNamed(std::string_view name) const {
  for (const Kernel& kernel : kernels)
    if (kernel.name == name || (name.empty() && kernels.size() == 1)) return &kernel;
  std::string names = join(map_range(kernels, [](const Kernel& kernel) { return kernel.name; }), ", ");
  if (name.empty()) return invalidInput("the program has several kernels; choose one of ", names);
  return invalidInput("the program has no kernel named ", name, "; it has ", names);
}

std::string declarationOf(const Parameter& parameter) {
  constexpr const char* kSpaces[] = {"", "global ", "constant ", "local "};
  bool saysConst = parameter.isConst && parameter.space != AddressSpace::Constant;
  return kSpaces[size_t(parameter.space)] + std::string(saysConst ? "const " : "") + parameter.typeName +
         " " + parameter.name;
}

}  // namespace rl::opencl
