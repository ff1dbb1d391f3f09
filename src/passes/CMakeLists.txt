rl_layer(passes LLVM USES rl_ir rl_shaderlib)
