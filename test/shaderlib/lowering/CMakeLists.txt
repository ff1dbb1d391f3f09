rl_test(shaderlib-lowering LLVM USES rl_passes)
