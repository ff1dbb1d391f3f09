find_program(GLSLANG glslangValidator)
set(shader ${CMAKE_CURRENT_BINARY_DIR}/ray_query.spv)
add_custom_command(OUTPUT ${shader} DEPENDS ray_query.comp
  COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 ${CMAKE_CURRENT_SOURCE_DIR}/ray_query.comp -o ${shader})

add_executable(opencl-bench EXCLUDE_FROM_ALL compare.cpp ${shader})
target_link_libraries(opencl-bench PRIVATE Raylathe::raylathe)
target_compile_definitions(opencl-bench PRIVATE SHADER="${shader}"
  KERNEL="${PROJECT_SOURCE_DIR}/test/opencl_rays/kernels/ray_query.cl")
set_target_properties(opencl-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
