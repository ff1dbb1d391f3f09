cmake_minimum_required(VERSION 3.25)
project(Raylathe VERSION 0.3.0 LANGUAGES C CXX)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Subproject.cmake)
  return()
endif()

option(RAYLATHE_WERROR "Treat compiler warnings as errors" OFF)
option(RAYLATHE_TESTS "Build the tests" ON)
option(RAYLATHE_LIBRARY_ONLY "Leave out the driver, the tools and the examples" OFF)
set(RAYLATHE_SUITES "" CACHE STRING "The folders of test/ to build; empty for all")
set(RAYLATHE_SANITIZE "" CACHE STRING "address (with undefined behaviour and libFuzzer), thread, or empty")

include(cmake/Settings.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Llvm.cmake)
include(cmake/Layers.cmake)
include(cmake/DeviceCode.cmake)

# A layer may use only the layers before it.
foreach(layer support abi shaderlib bvh ir cache frontend/common frontend/spirv passes device debug cpu/traversal cpu/codegen cpu/scheduler raster
    cpu cuda/driver cuda/traversal cuda/structures cuda/scheduler cuda/codegen cuda/launch cuda runtime
    frontend/opencl/raytracing frontend/opencl runtime/opencl frontend/dxil library)
  add_subdirectory(src/${layer})
endforeach()
if(NOT RAYLATHE_LIBRARY_ONLY)
  add_subdirectory(src/vulkan)
  add_subdirectory(tools/raylathe-opt)
  add_subdirectory(tools/raylathe)
  add_subdirectory(examples/library)
  add_subdirectory(bench/opencl)
  include(cmake/Install.cmake)
endif()

if(RAYLATHE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
