rl_layer(dxil LLVM USES rl_frontend)
