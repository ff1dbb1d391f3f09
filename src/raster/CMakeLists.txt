rl_layer(raster USES rl_scheduler rl_shaderlib)
rl_wide_builds(rl_raster wide/kernels.cpp)
