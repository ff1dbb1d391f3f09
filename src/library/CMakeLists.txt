# The public library. It is shared, so that it can keep its LLVM to itself.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rl_library SHARED ${sources})
add_library(Raylathe::raylathe ALIAS rl_library)
set_target_properties(rl_library PROPERTIES OUTPUT_NAME raylathe EXPORT_NAME raylathe
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(rl_library PUBLIC cxx_std_20)
target_include_directories(rl_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(rl_library PRIVATE rl_kernels rl_dxil)
target_link_options(rl_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,defs)
target_precompile_headers(rl_library PRIVATE <algorithm> <functional> <map> <memory> <mutex> <ranges> <set> <sstream>
  <thread> <variant>)
