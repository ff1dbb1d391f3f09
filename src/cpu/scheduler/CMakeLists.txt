rl_layer(scheduler USES rl_device rl_traversal)
