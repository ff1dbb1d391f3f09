add_executable(raylathe-opt igc_inputs.cpp igc_options.cpp main.cpp)
target_link_libraries(raylathe-opt PRIVATE rl_codegen rl_cuda_codegen rl_opencl)
rl_use_llvm(raylathe-opt)
