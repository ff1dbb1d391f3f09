rl_test(execution ON_GPU USES rl_test_support rl_shaderlib)
