rl_test(bvh USES rl_bvh rl_traversal rl_failing_allocation)
