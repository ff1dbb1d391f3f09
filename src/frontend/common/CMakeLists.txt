rl_layer(frontend LLVM FUZZED USES rl_ir)
