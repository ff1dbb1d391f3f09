rl_layer(ir LLVM USES rl_support rl_abi)
