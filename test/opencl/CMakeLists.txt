rl_test(opencl ON_GPU USES rl_test_support rl_kernels)
