cmake_minimum_required(VERSION 3.25)
project(Triangles CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Raylathe REQUIRED)
endif()

add_executable(triangles triangles.cpp)
target_link_libraries(triangles PRIVATE Raylathe::raylathe)
set_target_properties(triangles PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/examples)
