cmake_minimum_required(VERSION 3.20)
project(wide LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(Vulkan REQUIRED)

set(shared gpu.cpp gpu_scene.cpp harness.cpp obj.cpp pipeline.cpp scenes.cpp)
list(TRANSFORM shared PREPEND ../rtcheck/src/)
add_executable(wide src/main.cpp src/resources.cpp src/shapes.cpp ${shared})
target_compile_options(wide PRIVATE -O1 -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(wide PRIVATE Vulkan::Vulkan)
# Leaves a driver free to load a newer C++ runtime than the compiler's.
target_link_options(wide PRIVATE -static-libstdc++ -static-libgcc)
