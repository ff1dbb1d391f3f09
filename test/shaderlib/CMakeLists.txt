rl_test(shaderlib USES rl_runtime rl_shaderlib)
add_subdirectory(lowering)
