find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_package(glslang REQUIRED)

add_library(rl_test_support STATIC ray_pipeline.cpp rig.cpp shader_text.cpp)
target_include_directories(rl_test_support PUBLIC ${PROJECT_SOURCE_DIR}/test ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rl_test_support PUBLIC rl_runtime
  PRIVATE glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-static)

add_library(rl_failing_allocation OBJECT failing_allocation.cpp)
target_include_directories(rl_failing_allocation PUBLIC ${PROJECT_SOURCE_DIR}/test)
