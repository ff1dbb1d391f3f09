add_library(rl_abi INTERFACE)
target_include_directories(rl_abi INTERFACE ${PROJECT_SOURCE_DIR}/src)
