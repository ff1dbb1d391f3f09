rl_layer(codegen LLVM USES rl_passes rl_device rl_traversal ${CMAKE_DL_LIBS})
