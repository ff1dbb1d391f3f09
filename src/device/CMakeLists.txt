rl_layer(device USES rl_support rl_abi rl_shaderlib rl_bvh rl_ir)
