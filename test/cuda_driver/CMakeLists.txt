# The test is linked with the mock, so the driver's dlopen finds that by its name, also where there is a GPU. It must
# stay out of lib/, which the command searches.
add_library(mock_cuda SHARED mock/mock_cuda.cpp)
target_include_directories(mock_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/test)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_package(Vulkan REQUIRED COMPONENTS glslangValidator)
set(shaders ${PROJECT_SOURCE_DIR}/test/vulkan/shaders)
add_custom_command(OUTPUT count.comp.spv DEPENDS ${shaders}/count.comp ${shaders}/common.glsl
  COMMAND Vulkan::glslangValidator --quiet --target-env vulkan1.2 -o count.comp.spv ${shaders}/count.comp)

rl_test(cuda_driver USES mock_cuda rl_support Vulkan::Vulkan)
target_sources(cuda_driver-test PRIVATE ../vulkan/gpu.cpp ../vulkan/offer.cpp count.comp.spv)
add_dependencies(cuda_driver-test vulkan_raylathe)
target_compile_definitions(cuda_driver-test PRIVATE
  DRIVER_MANIFEST="${PROJECT_BINARY_DIR}/share/vulkan/icd.d/raylathe_icd.json"
  FEATURE_CHAIN="${PROJECT_BINARY_DIR}/src/vulkan/generated/feature_chain.inc"
  SHADER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
