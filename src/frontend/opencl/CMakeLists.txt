find_file(LIBCLC_BITCODE nvptx64--.bc PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc REQUIRED)

rl_layer(opencl LLVM USES rl_frontend rl_passes rl_opencl_raytracing)
set_source_files_properties(clang.cpp PROPERTIES
  COMPILE_DEFINITIONS RL_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang")

rl_opencl_bitcode(library.bc library/library.cl)
rl_embed(rl_opencl library.bc rl::opencl::ownBitcode)
rl_embed(rl_opencl ${LIBCLC_BITCODE} rl::opencl::libclcBitcode)
