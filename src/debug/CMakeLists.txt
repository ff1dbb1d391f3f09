rl_layer(debug LLVM USES rl_device)
