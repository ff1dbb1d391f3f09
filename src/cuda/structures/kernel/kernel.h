#pragma once

#include "cuda/structures/job.h"

#ifdef __NVPTX__
#define RL_KERNEL extern "C" [[clang::nvptx_kernel]]
#else
#define RL_KERNEL extern "C"
#endif

namespace rl::cuda {

constexpr uint32_t kBuildBlockSize = 512;
constexpr uint32_t kBuildRegisters = 64;

// Runs all the jobs of a batch. On a GPU, launch it cooperatively; on the host, call it once.
RL_KERNEL void rl_build_structures(Batch batch);

}  // namespace rl::cuda
