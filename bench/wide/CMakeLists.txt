cmake_minimum_required(VERSION 3.20)
project(wide LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(RAYLATHE_BUILD "" CACHE PATH "Raylathe's build folder, for the program that uses its library")
add_compile_options(-O1 -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
find_package(Vulkan REQUIRED)

set(rtcheck ../rtcheck/src)
add_library(scenes STATIC src/shapes.cpp ${rtcheck}/harness.cpp ${rtcheck}/obj.cpp ${rtcheck}/scenes.cpp)

add_library(on-vulkan STATIC src/case.cpp src/resources.cpp ${rtcheck}/gpu.cpp ${rtcheck}/gpu_scene.cpp ${rtcheck}/pipeline.cpp)
target_link_libraries(on-vulkan PUBLIC scenes Vulkan::Vulkan)
# Leaves a driver free to load a newer C++ runtime than the compiler's.
target_link_options(on-vulkan PUBLIC -static-libstdc++ -static-libgcc)

add_executable(wide src/main.cpp)
target_link_libraries(wide PRIVATE on-vulkan)
add_executable(wide-draw src/draw.cpp src/drawings.cpp)
target_link_libraries(wide-draw PRIVATE on-vulkan)
add_executable(wide-chores src/chores.cpp)
target_link_libraries(wide-chores PRIVATE on-vulkan)

if(RAYLATHE_BUILD)
  add_executable(wide-library src/library.cpp)
  target_include_directories(wide-library PRIVATE ../../include)
  target_link_libraries(wide-library PRIVATE scenes ${RAYLATHE_BUILD}/lib/libraylathe.so)
endif()
