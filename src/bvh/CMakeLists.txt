rl_layer(bvh USES rl_abi rl_support)
