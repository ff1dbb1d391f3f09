rl_layer(cache LLVM FUZZED USES rl_support)
