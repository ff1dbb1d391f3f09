rl_layer(shaderlib USES rl_abi)

# Compiles the image code for eight lanes into the namespace rl::shaderlib::NAME, with the given options.
function(rl_wide_routines name)
  add_library(rl_shaderlib_${name} OBJECT wide/routines.cpp)
  target_link_libraries(rl_shaderlib_${name} PRIVATE rl_abi)
  target_compile_definitions(rl_shaderlib_${name} PRIVATE RL_WIDE_BUILD=${name})
  # A lambda that stayed a call would keep all that it captures in memory.
  target_compile_options(rl_shaderlib_${name} PRIVATE
    "SHELL:-mllvm -inline-threshold=5000" "SHELL:-mllvm -inline-cold-callsite-threshold=5000"
    -flax-vector-conversions=none -fno-vectorize -fno-slp-vectorize -Wno-psabi ${ARGN})
  target_sources(rl_shaderlib PRIVATE $<TARGET_OBJECTS:rl_shaderlib_${name}>)
endfunction()

rl_wide_routines(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  rl_wide_routines(avx2 -march=x86-64-v3)
endif()

# The same sources again, as bitcode for every target. WebAssembly serves as the neutral triple: it has 64-bit
# pointers in one address space, and the C calling convention.
rl_bitcode(shaderlib.bc SOURCES general.cpp images.cpp maths.cpp
  FLAGS --target=wasm64 -Xclang -fnative-half-type -mllvm -enable-noalias-to-md-conversion=false)
rl_embed(rl_shaderlib shaderlib.bc rl::shaderlib::bitcode)
