rl_layer(runtime LLVM USES rl_cpu rl_spirv rl_bvh rl_shaderlib)
