rl_layer(bvh FUZZED USES rl_abi rl_support)
