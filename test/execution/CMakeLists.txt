rl_test(execution USES rl_test_support rl_shaderlib)
