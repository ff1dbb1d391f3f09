cmake_minimum_required(VERSION 3.25)
project(Raylathe VERSION 0.1.0 LANGUAGES C CXX)

option(RAYLATHE_WERROR "Treat compiler warnings as errors" OFF)
option(RAYLATHE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Settings.cmake)
include(cmake/Llvm.cmake)
include(cmake/Layers.cmake)

# A layer may use only the layers before it.
foreach(layer support abi shaderlib bvh ir frontend/spirv passes device cpu/traversal cpu runtime vulkan)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
    add_subdirectory(src/${layer})
  endif()
endforeach()
foreach(folder tools/raylathe-opt tools/raylathe)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(RAYLATHE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
