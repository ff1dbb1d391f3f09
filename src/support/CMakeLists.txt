rl_layer(support USES Threads::Threads)
