rl_layer(cache LLVM USES rl_support)
