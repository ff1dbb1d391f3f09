rl_test(pipelines ON_GPU USES rl_test_support)
