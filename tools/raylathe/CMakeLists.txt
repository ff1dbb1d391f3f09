find_package(assimp 5 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_package(glslang REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

# The command holds raylathe.glsl. The copies under share/ are for clang and other compilers.
configure_file(raylathe.glsl ${PROJECT_BINARY_DIR}/share/raylathe/raylathe.glsl COPYONLY)
configure_file(raylathe.cl ${PROJECT_BINARY_DIR}/share/raylathe/raylathe.cl COPYONLY)
configure_file(raylathe.hlsl ${PROJECT_BINARY_DIR}/share/raylathe/raylathe.hlsl COPYONLY)
# `run` takes this example when it is given no shader.
foreach(file pathtracer/trace.comp pathtracer/random.glsl pathtracer/scatter.glsl scene/daylight.glsl)
  configure_file(${PROJECT_SOURCE_DIR}/examples/${file} ${PROJECT_BINARY_DIR}/share/raylathe/${file} COPYONLY)
endforeach()
file(READ raylathe.glsl builtin_include)
configure_file(shaders/builtin_include.h.in builtin_include.h @ONLY)

# All but main.cpp is a library, which the fuzzers link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(rl_command STATIC ${sources})
target_compile_options(rl_command PRIVATE ${rl_coverage_options})
target_include_directories(rl_command PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rl_command PUBLIC Raylathe::raylathe rl_support assimp::assimp CLI11::CLI11 glslang::SPIRV
  glslang::glslang-default-resource-limits nlohmann_json::nlohmann_json OpenEXR::OpenEXR tomlplusplus::tomlplusplus
  ${SPNG_LIBRARY} ${STB_LIBRARY})
add_executable(raylathe main.cpp)
target_link_libraries(raylathe PRIVATE rl_command)
# CLI11 and toml++ take several times as long to optimise as to compile, and run once.
set_source_files_properties(command_line/job_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(command_line/parser.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS RAYLATHE_VERSION="${PROJECT_VERSION}")
