find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED)

add_custom_command(OUTPUT names.cpp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_names.py ${SPIRV_GRAMMAR_DIR} names.cpp
  DEPENDS generate_names.py ${SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json)

rl_layer(spirv LLVM FUZZED USES rl_frontend)
target_sources(rl_spirv PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/names.cpp)
