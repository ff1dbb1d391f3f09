#include "cuda/launch/gpu_pipeline.h"

#include "cuda/codegen/pushed_bank.h"

namespace rl::cuda {
namespace {

Result<Gathering> findGathering(const Module& module, uint64_t bytes) {
  Kernel kernel = RL_TRY(module.kernel(kGatherKernelName));
  uint64_t gathered = RL_TRY(module.globalAddress(kGatheredName));
  return Gathering{kernel, gathered, RL_TRY(module.globalAddress(kBankName)), bytes};
}

}  // namespace

Result<const LoadedKernel*> GpuPipeline::kernelFor(uint32_t stackSize) const {
  KernelShape wanted = shapeFor(program_, stackSize);
  std::scoped_lock lock(mutex_);
  for (const LoadedKernel& loaded : kernels_)
    if (loaded.shape.plan.hasLocalStack
            ? loaded.shape.localStack >= program_.stackNeed(stackSize)
            : loaded.shape.plan.blockSize == wanted.plan.blockSize && !wanted.plan.hasLocalStack)
      return &loaded;
  return &kernels_.emplace_back(RL_TRY(load(wanted)));
}

Result<LoadedKernel> GpuPipeline::load(const KernelShape& shape) const {
  std::string ptx = RL_TRY(generatePtx(program_, {.shape = shape, .isChecked = checksEachPass_}));
  Module module = RL_TRY(gpu_.load(ptx));
  Kernel kernel = RL_TRY(module.kernel(kKernelName));
  if (shape.sharedBytes) RL_TRY(kernel.allowSharedBytes(shape.sharedBytes));
  uint32_t blocks = RL_TRY(kernel.residentBlocks(shape.plan.blockSize, shape.sharedBytes));
  std::optional<Gathering> gathering;
  if (uint32_t bytes = PushedBank(program_).bytes()) gathering = RL_TRY(findGathering(module, bytes));
  return LoadedKernel{shape, std::move(module), kernel, blocks * gpu_.info().multiprocessors, gathering};
}

}  // namespace rl::cuda
