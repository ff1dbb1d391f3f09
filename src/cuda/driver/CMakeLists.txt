rl_layer(cuda_driver USES rl_support ${CMAKE_DL_LIBS})
