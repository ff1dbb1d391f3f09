rl_test(opencl-rays ON_GPU USES rl_kernels rl_test_support)
target_compile_definitions(opencl-rays-test PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
