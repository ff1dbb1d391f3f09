rl_test(pipelines USES rl_test_support)
