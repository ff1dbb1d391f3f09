rl_layer(passes LLVM USES rl_ir $<TARGET_NAME_IF_EXISTS:rl_shaderlib>)
