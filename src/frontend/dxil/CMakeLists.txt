rl_layer(dxil LLVM FUZZED USES rl_frontend)
