# The suites that run shaders, once more on the target ptx, with the host in the GPU's place. The objects here
# are linked first, and so replace the CUDA driver, PTX emission and the traversal's bitcode. The slowest cases
# are left to a real GPU.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

add_library(rl_emulated_gpu OBJECT block.cpp gpu.cpp host_code.cpp)
target_include_directories(rl_emulated_gpu PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(rl_emulated_gpu PRIVATE rl_abi rl_support)
rl_use_llvm(rl_emulated_gpu)
rl_bitcode(traversal.bc SOURCES ${PROJECT_SOURCE_DIR}/src/cuda/traversal/traversal.cpp FLAGS -march=x86-64-v3)
rl_embed(rl_emulated_gpu traversal.bc rl::cuda::traversalBitcode)

add_library(rl_emulated_builder OBJECT ${PROJECT_SOURCE_DIR}/src/cuda/structures/kernel/kernel.cpp)
target_link_libraries(rl_emulated_builder PRIVATE rl_abi)
target_compile_options(rl_emulated_builder PRIVATE -fno-strict-aliasing)

foreach(suite execution opencl opencl-rays pipelines queries)
  add_executable(${suite}-emulated-test $<TARGET_OBJECTS:${suite}-test>)
  set_target_properties(${suite}-emulated-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  target_link_libraries(${suite}-emulated-test PRIVATE rl_emulated_gpu rl_emulated_builder rl_test_support rl_llvm
    GTest::gmock GTest::gtest_main rapidcheck)
  add_test(NAME ${suite}-emulated COMMAND ${suite}-emulated-test --gtest_brief=1 
    --gtest_filter=*/ptx-*Control.*:*Generated*)
  set_tests_properties(${suite}-emulated PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
target_link_libraries(opencl-emulated-test PRIVATE rl_kernels)
target_link_libraries(opencl-rays-emulated-test PRIVATE rl_kernels)
target_link_options(queries-emulated-test PRIVATE LINKER:--export-dynamic-symbol=rlTestTraverse)
