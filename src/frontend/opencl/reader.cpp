#include "frontend/opencl/reader.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include "frontend/opencl/alignment.h"
#include "frontend/opencl/arithmetic.h"
#include "frontend/opencl/bounds.h"
#include "frontend/opencl/entry.h"
#include "frontend/opencl/launch.h"
#include "frontend/opencl/local_memory.h"
#include "frontend/opencl/program_variables.h"
#include "frontend/opencl/work_items.h"
#include "ir/checks.h"
#include "ir/lint.h"
#include "ir/shader.h"
#include "passes/runner.h"

using namespace llvm;

namespace rl::opencl {
namespace {

Result<std::unique_ptr<Module>> parse(std::span<const uint32_t> code, LLVMContext& context) {
  StringRef bytes(reinterpret_cast<const char*>(code.data()), code.size_bytes());
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule({bytes, "program"}, context);
  if (!module) return invalidInput("not an OpenCL program: ", toString(module.takeError()));
  return std::move(*module);
}

// Only what the kernel reaches is read.
Result<Function*> linkKernel(std::span<const uint32_t> code, const std::string& kernel, Module& into) {
  std::unique_ptr<Module> program = RL_TRY(parse(code, into.getContext()));
  std::string name = shaderNameOf(kernel);
  Function* shader = program->getFunction(name);
  if (!shader) return invalidInput("the program has no kernel named ", kernel);
  into.getOrInsertFunction(name, shader->getFunctionType());
  if (Linker::linkModules(into, std::move(program), Linker::LinkOnlyNeeded))
    return makeError(ErrorKind::Internal, "cannot read kernel ", kernel);
  return into.getFunction(name);
}

}  // namespace

Result<ShaderInterface> read(std::span<const uint32_t> code, const std::string& kernel,
                             const std::map<uint32_t, uint64_t>& specialization, Module& into) {
  auto constant = [&](uint32_t id) { return specialization.contains(id) ? specialization.at(id) : 0; };
  LaunchShape shape{.partialAxes = uint32_t(constant(kPartialAxesId) & 7),
                    .hasOffset = constant(kHasOffsetId) != 0};
  for (auto [axis, extent] : enumerate(shape.groupSize)) extent = constant(kGroupSizeId + axis);

  Function& shader = *RL_TRY(linkKernel(code, kernel, into));
  ir::setWorkgroupSize(shader, shape.groupSize);
  if (shape.partialAxes && ir::wantsChecks(into)) shader.addFnAttr(ir::kPartialWorkgroups);
  RL_TRY(ir::lint(into));
  passes::PassRunner runner(into, false);
  RL_TRY(runner.run(
      "inline-all,function(scalarizer<load-store>,promote-variables,sroa<preserve-cfg>),globaldce"));
  finishArithmetic(shader);
  lowerWorkItems(shader, shape);
  declareLocalMemory(shader, [&](unsigned parameter) { return constant(kLocalSizeId + parameter); });
  confineAccesses(shader);
  limitAlignment(shader);
  placeProgramVariables(shader);
  RL_TRY(placeLocalMemory(shader));
  for (Function& function : make_early_inc_range(into))
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  return ShaderInterface{.workgroupSize = shape.groupSize};
}

}  // namespace rl::opencl
