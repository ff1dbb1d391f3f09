find_package(Vulkan REQUIRED COMPONENTS glslangValidator)
find_package(X11 REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shaders/*.comp shaders/*.frag shaders/*.vert shaders/*.r*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/shaders)
foreach(shader IN LISTS shaders)
  add_custom_command(OUTPUT ${shader}.spv
    COMMAND Vulkan::glslangValidator --quiet -g --target-env vulkan1.2 -o ${shader}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader} shaders/common.glsl)
endforeach()
list(TRANSFORM shaders APPEND .spv)

add_library(fake_gpu MODULE fake_gpu/fake_gpu.cpp)
target_link_libraries(fake_gpu PRIVATE Vulkan::Headers)
file(GENERATE OUTPUT fake_gpu.json CONTENT
  [[{"file_format_version": "1.0.0", "ICD": {"library_path": "$<TARGET_FILE:fake_gpu>", "api_version": "1.0.0"}}]])

rl_test(vulkan USES rl_support rl_failing_allocation X11::X11 X11::X11_xcb X11::xcb Vulkan::Vulkan)
target_sources(vulkan-test PRIVATE ${shaders})
add_dependencies(vulkan-test vulkan_raylathe fake_gpu)
target_compile_definitions(vulkan-test PRIVATE
  DRIVER_LIBRARY="$<TARGET_FILE:vulkan_raylathe>"
  DRIVER_MANIFEST="${PROJECT_BINARY_DIR}/share/vulkan/icd.d/raylathe_icd.json"
  FAKE_GPU_MANIFEST="${CMAKE_CURRENT_BINARY_DIR}/fake_gpu.json"
  FEATURE_CHAIN="${PROJECT_BINARY_DIR}/src/vulkan/generated/feature_chain.inc"
  FEATURES_PAGE="${PROJECT_SOURCE_DIR}/docs/vulkan-features.md"
  SHADER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/shaders"
  SHARED_LLVM="libLLVM-${LLVM_VERSION_MAJOR}.so"
  VULKAN_HEADER="${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h")
foreach(mode gather none)
  add_test(NAME vulkan-push-${mode}
    COMMAND ${CMAKE_COMMAND} -E env RAYLATHE_PUSH=${mode} $<TARGET_FILE:vulkan-test> --gtest_brief=1 --gtest_filter=Descriptors.*:InlineBlocks.*)
endforeach()
rl_gpu_test(vulkan RAYLATHE_TARGET=ptx $<TARGET_FILE:vulkan-test> --gtest_brief=1)
