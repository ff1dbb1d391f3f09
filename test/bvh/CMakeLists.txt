rl_test(bvh USES rl_bvh rl_traversal)
