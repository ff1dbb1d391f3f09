find_package(SPIRV-Tools REQUIRED)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

rl_test(spirv LLVM USES rl_spirv SPIRV-Tools-static)
set_source_files_properties(modules.cpp PROPERTIES COMPILE_DEFINITIONS
  "RL_GLSLANG=\"${GLSLANG_VALIDATOR}\";RL_SHADERS=\"${CMAKE_CURRENT_SOURCE_DIR}/shaders\"")
