# Compiles C++ for devices, and embeds the result in a library. Outputs go to the current binary folder.

# rl_bitcode(OUTPUT SOURCES file... FLAGS flag...) compiles freestanding sources into one LLVM module.
function(rl_bitcode output)
  cmake_parse_arguments(code "" "" "SOURCES;FLAGS" ${ARGN})
  set(flags -std=c++20 -O2 -ffreestanding -fno-exceptions -fno-strict-aliasing -fno-math-errno -ffp-contract=off
      -fno-vectorize -fno-slp-vectorize -fno-ident -I${PROJECT_SOURCE_DIR}/src ${code_FLAGS})
  foreach(source IN LISTS code_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM name)
    set(module ${output}.${name}.bc)
    add_custom_command(OUTPUT ${module} DEPENDS ${source} DEPFILE ${module}.d
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${flags} -MD -MF ${module}.d -emit-llvm -c ${source} -o ${module})
    list(APPEND modules ${module})
  endforeach()
  add_custom_command(OUTPUT ${output} DEPENDS ${modules}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${modules} -o ${output})
endfunction()

# The oldest architecture and PTX version (that of CUDA 11.8) that the GPU device works with.
set(RL_NVPTX_FLAGS --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx78)

# rl_gpu_bitcode(OUTPUT SOURCES file... [FLAGS flag...]) is rl_bitcode for NVIDIA GPUs.
function(rl_gpu_bitcode output)
  rl_bitcode(${output} ${ARGN} FLAGS ${RL_NVPTX_FLAGS})
endfunction()

# rl_ptx(OUTPUT SOURCES file... [FLAGS flag...]) makes one PTX module. A kernel is a function that is declared
# `extern "C" [[clang::nvptx_kernel]]`.
function(rl_ptx output)
  rl_gpu_bitcode(${output}.bc ${ARGN})
  add_custom_command(OUTPUT ${output} DEPENDS ${output}.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${RL_NVPTX_FLAGS} -O3 -ffp-contract=off -S ${output}.bc -o ${output})
endfunction()

# rl_embed(TARGET FILE FUNCTION) defines `std::string_view FUNCTION()`, which gives the file's bytes, in TARGET.
# FUNCTION is a qualified name.
function(rl_embed target file function)
  cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  string(MAKE_C_IDENTIFIER ${function} symbol)
  string(REGEX MATCH "^(.+)::(.+)$" parts ${function})
  set(namespace ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cpp.in ${symbol}.cpp @ONLY)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE ${source})
endfunction()

# rl_opencl_bitcode(OUTPUT SOURCE) compiles a library in OpenCL C 3.0, to be linked with users' programs.
function(rl_opencl_bitcode output source)
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=spir64 -cl-std=CL3.0 -O1 -Xclang -disable-llvm-passes -fno-ident
      -fno-strict-aliasing -ffp-contract=off -Xclang -disable-lifetime-markers -MD -MF ${output}.d -emit-llvm -c
      ${source} -o ${output})
endfunction()
