# Raylathe::raylathe for a project that adds this one. Raylathe needs clang 22 and has settings of its own, so it
# is a separate build, and the other project may use any compiler.
include(ExternalProject)
find_program(RAYLATHE_C_COMPILER clang-22 REQUIRED)
find_program(RAYLATHE_CXX_COMPILER clang++-22 REQUIRED)

set(library ${PROJECT_BINARY_DIR}/library/lib/libraylathe.so)
ExternalProject_Add(raylathe_library SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${PROJECT_BINARY_DIR}/library
  CMAKE_CACHE_ARGS -DCMAKE_C_COMPILER:FILEPATH=${RAYLATHE_C_COMPILER}
    -DCMAKE_CXX_COMPILER:FILEPATH=${RAYLATHE_CXX_COMPILER} -DCMAKE_BUILD_TYPE:STRING=Release
    "-DCMAKE_CXX_COMPILER_LAUNCHER:STRING=${CMAKE_CXX_COMPILER_LAUNCHER}" -DRAYLATHE_LIBRARY_ONLY:BOOL=ON
    -DRAYLATHE_TESTS:BOOL=OFF
  BUILD_ALWAYS ON BUILD_BYPRODUCTS ${library} INSTALL_COMMAND "" USES_TERMINAL_BUILD ON EXCLUDE_FROM_ALL ON)

add_library(Raylathe::raylathe SHARED IMPORTED GLOBAL)
set_target_properties(Raylathe::raylathe PROPERTIES IMPORTED_LOCATION ${library}
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include INTERFACE_COMPILE_FEATURES cxx_std_20)
add_dependencies(Raylathe::raylathe raylathe_library)
