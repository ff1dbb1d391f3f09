add_library(rl_traversal STATIC shuffle.cpp traversal.cpp)
target_link_libraries(rl_traversal PUBLIC rl_abi)

# Compiles entry.cpp and steps.cpp into the namespace rl::cpu::NAME, with the given options.
function(rl_traverser name)
  add_library(rl_traversal_${name} OBJECT entry.cpp)
  if(NOT name STREQUAL avx512) # counting is not worth a third build
    target_sources(rl_traversal_${name} PRIVATE steps.cpp)
  endif()
  target_link_libraries(rl_traversal_${name} PRIVATE rl_abi)
  target_compile_definitions(rl_traversal_${name} PRIVATE RL_INSTRUCTION_SET=${name})
  # Each step must become one flat loop, with its vectors left as they were written.
  target_compile_options(rl_traversal_${name} PRIVATE
    "SHELL:-mllvm -inline-threshold=3000" -fno-vectorize -fno-slp-vectorize -Wno-psabi ${ARGN})
  target_sources(rl_traversal PRIVATE $<TARGET_OBJECTS:rl_traversal_${name}>)
endfunction()

rl_traverser(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  rl_traverser(avx2 -march=x86-64-v3)
  rl_traverser(avx512 -march=x86-64-v4)
endif()
