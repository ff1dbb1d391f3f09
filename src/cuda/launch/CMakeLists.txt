rl_layer(cuda_launch USES rl_cuda_codegen rl_cuda_driver)
