rl_layer(cpu USES rl_codegen rl_scheduler rl_raster)
