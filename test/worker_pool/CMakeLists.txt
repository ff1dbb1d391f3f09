rl_test(worker-pool USES rl_support)
