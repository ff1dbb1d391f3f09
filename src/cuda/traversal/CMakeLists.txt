rl_gpu_bitcode(traversal.bc SOURCES traversal.cpp)
add_library(rl_cuda_traversal STATIC)
target_link_libraries(rl_cuda_traversal PUBLIC rl_abi)
rl_embed(rl_cuda_traversal traversal.bc rl::cuda::traversalBitcode)
