rl_test(devices ON_GPU USES rl_test_support rl_failing_allocation)
