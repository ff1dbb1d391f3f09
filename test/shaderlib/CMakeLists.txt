rl_test(shaderlib USES rl_shaderlib rl_support)
target_sources(shaderlib-test PRIVATE ../../src/runtime/images.cpp ../../src/runtime/images_transfer.cpp)
add_subdirectory(lowering)
