# rl_layer(NAME [LLVM] [USES target...]) makes the static library rl_NAME from the current folder's sources.
function(rl_layer name)
  cmake_parse_arguments(layer LLVM "" USES ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(rl_${name} STATIC ${sources})
  target_include_directories(rl_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(rl_${name} PUBLIC ${layer_USES})
  if(layer_LLVM)
    rl_use_llvm(rl_${name})
  endif()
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
