# rl_layer(NAME [LLVM] [FUZZED] [USES target...]) makes the static library rl_NAME from the current folder's sources.
function(rl_layer name)
  cmake_parse_arguments(layer "LLVM;FUZZED" "" USES ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(rl_${name} STATIC ${sources})
  target_include_directories(rl_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(rl_${name} PUBLIC ${layer_USES})
  if(layer_LLVM)
    rl_use_llvm(rl_${name})
  endif()
  if(layer_FUZZED)
    target_compile_options(rl_${name} PRIVATE ${rl_coverage_options})
  endif()
endfunction()

# rl_wide_builds(TARGET SOURCE) adds code for eight lanes to a layer, once for each instruction set. RL_WIDE_BUILD names
# the build: see src/shaderlib/lanes.h.
function(rl_wide_builds target source)
  set(builds baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND builds avx2)
    set(avx2_options -march=x86-64-v3)
  endif()
  if(RAYLATHE_SANITIZE)
    # Instrumented, so much inlining would take many minutes to compile.
    set(inlining -DRL_INLINE=inline -DRL_FLAT=)
  else()
    # A lambda that stayed a call would keep all that it captures in memory.
    set(inlining "SHELL:-mllvm -inline-threshold=5000" "SHELL:-mllvm -inline-cold-callsite-threshold=5000")
  endif()
  foreach(name IN LISTS builds)
    add_library(${target}_${name} OBJECT ${source})
    target_link_libraries(${target}_${name} PRIVATE rl_abi rl_support)
    target_compile_definitions(${target}_${name} PRIVATE RL_WIDE_BUILD=${name})
    target_compile_options(${target}_${name} PRIVATE ${inlining}
      -flax-vector-conversions=none -fno-vectorize -fno-slp-vectorize -Wno-psabi ${${name}_options})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${name}>)
  endforeach()
endfunction()

# Code that drives LLVM spends its time inside LLVM, so it is optimised lightly and builds sooner.
function(rl_use_llvm target)
  target_link_libraries(${target} PRIVATE rl_llvm)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1> -fPIC)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  if(target STREQUAL rl_ir)
    target_precompile_headers(${target} PRIVATE
      <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h>
      <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/Analysis/LoopInfo.h> <llvm/ADT/MapVector.h>
      <llvm/ADT/SetVector.h> <llvm/Support/FormatVariadic.h> <map> <span> <variant>)
  else()
    target_precompile_headers(${target} REUSE_FROM rl_ir)
  endif()
endfunction()
