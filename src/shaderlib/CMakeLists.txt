rl_layer(shaderlib USES rl_abi)
rl_wide_builds(rl_shaderlib wide/routines.cpp)

# The same sources again, as bitcode for every target. WebAssembly serves as the neutral triple: it has 64-bit
# pointers in one address space, and the C calling convention.
rl_bitcode(shaderlib.bc SOURCES general.cpp images.cpp maths.cpp
  FLAGS --target=wasm64 -Xclang -fnative-half-type -mllvm -enable-noalias-to-md-conversion=false)
rl_embed(rl_shaderlib shaderlib.bc rl::shaderlib::bitcode)
