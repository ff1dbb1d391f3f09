rl_test(stages USES rl_test_support)
