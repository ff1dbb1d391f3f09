# Unoptimised until it is linked with a pipeline's shaders, whose calls must not be duplicated.
rl_gpu_bitcode(scheduler.bc SOURCES compute.cpp gather.cpp rays.cpp FLAGS "-Xclang;-disable-llvm-passes")
add_library(rl_cuda_scheduler STATIC)
target_link_libraries(rl_cuda_scheduler PUBLIC rl_abi)
rl_embed(rl_cuda_scheduler scheduler.bc rl::cuda::schedulerBitcode)
