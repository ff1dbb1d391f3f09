rl_layer(runtime LLVM USES rl_cache rl_cpu rl_cuda rl_cuda_codegen rl_spirv rl_bvh rl_shaderlib)
