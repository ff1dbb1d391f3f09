rl_test(dxil USES Raylathe::raylathe rl_dxil_test_support)
set_property(TEST dxil APPEND PROPERTY ENVIRONMENT RAYLATHE_CACHE_DIR=off)
