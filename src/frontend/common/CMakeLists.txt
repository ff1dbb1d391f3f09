rl_layer(frontend LLVM USES rl_ir)
