rl_layer(opencl_raytracing LLVM USES rl_passes)

rl_bitcode(library.bc SOURCES library/functions.cpp
  FLAGS --target=spir64 -fno-jump-tables -mllvm -enable-noalias-to-md-conversion=false)
rl_embed(rl_opencl_raytracing library.bc rl::opencl::rayTracingBitcode)
rl_embed(rl_opencl_raytracing ${CMAKE_CURRENT_SOURCE_DIR}/cl_intel_rt_production.h rl::opencl::rayTracingHeader)
