set(traversal ${PROJECT_SOURCE_DIR}/src/cuda/traversal/traversal.cpp)

# The GPU's code, compiled for the host. Half precision is far too slow there without its instructions.
add_library(rl_cuda_on_host OBJECT kernel/probe.cpp ${traversal}
  ${PROJECT_SOURCE_DIR}/src/cuda/structures/kernel/kernel.cpp)
target_link_libraries(rl_cuda_on_host PRIVATE rl_abi)
target_compile_options(rl_cuda_on_host PRIVATE -fno-strict-aliasing)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(rl_cuda_on_host PRIVATE -march=x86-64-v3)
endif()

rl_test(cuda_bvh ON_GPU USES rl_cuda_on_host rl_cuda_structures rl_traversal)
target_sources(cuda_bvh-test PRIVATE ../bvh/hard_cases.cpp ../bvh/tracer.cpp)
rl_ptx(probe.ptx SOURCES kernel/probe.cpp ${traversal})
rl_embed(cuda_bvh-test probe.ptx rl::test::probePtx)
