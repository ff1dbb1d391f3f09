find_package(Vulkan REQUIRED COMPONENTS glslangValidator)

set(folder ${PROJECT_SOURCE_DIR}/bench/rtcheck/shaders)
file(GLOB includes CONFIGURE_DEPENDS ${folder}/*.glsl)
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.comp ${folder}/*.r*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/shaders)
foreach(shader IN LISTS shaders)
  add_custom_command(OUTPUT shaders/${shader}.spv DEPENDS ${folder}/${shader} ${includes}
    COMMAND Vulkan::glslangValidator --quiet --target-env vulkan1.2 -o shaders/${shader}.spv ${folder}/${shader})
  list(APPEND modules shaders/${shader}.spv)
endforeach()

rl_test(cuda_codegen LLVM USES rl_test_support rl_cuda_launch)
target_sources(cuda_codegen-test PRIVATE ${modules})
target_compile_definitions(cuda_codegen-test PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/shaders")

# The kernels that are compiled with the project.
find_program(PTXAS ptxas)
if(PTXAS)
  foreach(kernel copy_rows structures/build)
    cmake_path(GET kernel FILENAME name)
    add_test(NAME ptxas-${name}
      COMMAND ${PTXAS} -O0 -arch=sm_80 -o ${name}.cubin ${PROJECT_BINARY_DIR}/src/cuda/${kernel}.ptx)
  endforeach()
endif()
