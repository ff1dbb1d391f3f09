rl_test(library USES Raylathe::raylathe rl_test_support)
set_property(TEST library APPEND PROPERTY ENVIRONMENT RAYLATHE_CACHE_DIR=off)
