rl_layer(shaderlib USES rl_abi)

# The same sources again, as bitcode for every target. WebAssembly serves as the neutral triple: it has 64-bit
# pointers in one address space, and the C calling convention.
rl_bitcode(shaderlib.bc SOURCES access.cpp general_access.cpp general_sampling.cpp maths.cpp sampling.cpp
  FLAGS --target=wasm64 -mllvm -enable-noalias-to-md-conversion=false)
rl_embed(rl_shaderlib shaderlib.bc rl::shaderlib::bitcode)
