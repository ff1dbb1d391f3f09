find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_path(VULKAN_HEADERS vulkan/vk_icd.h REQUIRED)
find_path(XCB_HEADERS xcb/shm.h REQUIRED)
find_file(VULKAN_REGISTRY vk.xml HINTS ${VULKAN_HEADERS}/../share/vulkan/registry REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(tables api.h entry_points.inc feature_chain.inc features.inc properties.inc raylathe_icd.json)
list(TRANSFORM tables PREPEND ${generated}/)
add_custom_command(OUTPUT ${tables}
  COMMAND Python3::Interpreter generate.py ${VULKAN_REGISTRY} capabilities.toml ${generated}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS generate.py capabilities.toml ${VULKAN_REGISTRY})

rl_layer(vulkan USES rl_runtime rl_bvh rl_support)
file(GLOB parts CONFIGURE_DEPENDS drawing/*.cpp window/*.cpp)
target_sources(rl_vulkan PRIVATE ${parts} ${tables})
target_include_directories(rl_vulkan SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${VULKAN_HEADERS} ${XCB_HEADERS})
target_compile_definitions(rl_vulkan PRIVATE VK_NO_PROTOTYPES RL_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
  RL_VERSION_MINOR=${PROJECT_VERSION_MINOR} RL_VERSION_PATCH=${PROJECT_VERSION_PATCH})
# Vulkan's chains of structures are read through VkBaseInStructure, whatever their types.
target_compile_options(rl_vulkan PRIVATE -fno-strict-aliasing)
target_precompile_headers(rl_vulkan PRIVATE <vulkan/vk_icd.h> <algorithm> <condition_variable> <functional> <map>
  <memory_resource> <set> <span> <sstream> <thread> <variant>)

set(manifest ${PROJECT_BINARY_DIR}/share/vulkan/icd.d/raylathe_icd.json)
add_custom_command(OUTPUT ${manifest}
  COMMAND ${CMAKE_COMMAND} -E copy ${generated}/raylathe_icd.json ${manifest}
  DEPENDS rl_vulkan ${generated}/raylathe_icd.json)

add_library(vulkan_raylathe MODULE ${manifest})
target_link_libraries(vulkan_raylathe PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,rl_vulkan>)
set_target_properties(vulkan_raylathe PROPERTIES
  LINKER_LANGUAGE CXX LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# The loader opens and closes a driver several times as an application starts; with nodelete, LLVM is relocated and
# initialised once.
target_link_options(vulkan_raylathe PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,defs LINKER:-z,nodelete)
# See allocation.cpp.
target_link_options(vulkan_raylathe PRIVATE
  LINKER:--wrap=_Znwm,--wrap=_Znam,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnamSt11align_val_t)
