rl_layer(scheduler USES rl_debug rl_traversal)
