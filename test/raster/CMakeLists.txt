rl_test(raster USES rl_test_support)
