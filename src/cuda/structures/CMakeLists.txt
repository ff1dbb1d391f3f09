rl_layer(cuda_structures USES rl_bvh rl_cuda_driver)
rl_ptx(build.ptx SOURCES kernel/kernel.cpp ${PROJECT_SOURCE_DIR}/src/bvh/vertices.cpp
  FLAGS -mllvm=-inline-threshold=100000)
rl_embed(rl_cuda_structures build.ptx rl::cuda::buildKernelPtx)
