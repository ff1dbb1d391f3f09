rl_test(cache USES rl_test_support)
