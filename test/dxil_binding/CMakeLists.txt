rl_test(dxil-binding USES Raylathe::raylathe rl_dxil_test_support)
set_property(TEST dxil-binding APPEND PROPERTY ENVIRONMENT RAYLATHE_CACHE_DIR=off)
