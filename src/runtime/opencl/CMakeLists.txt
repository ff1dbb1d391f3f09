rl_layer(kernels USES rl_runtime rl_opencl)
