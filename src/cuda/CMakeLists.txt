rl_layer(cuda USES rl_cuda_driver rl_cuda_launch rl_cuda_structures rl_debug)
rl_ptx(copy_rows.ptx SOURCES kernels/copy_rows.cpp)
rl_embed(rl_cuda copy_rows.ptx rl::cuda::copyRowsPtx)
