# RAYLATHE_SANITIZE instruments all C++ that runs on the host, but neither LLVM nor what becomes bitcode.
if(NOT RAYLATHE_SANITIZE)
  return()
elseif(RAYLATHE_SANITIZE STREQUAL address)
  # The check of function types reads the bytes before a function, and generated code has none.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
  # Only what is fuzzed reports its coverage, which is slow to build and to run. The usual
  # -fsanitize=fuzzer-no-link would need a precompiled header of its own.
  set(rl_coverage_options -fsanitize-coverage=inline-8bit-counters,indirect-calls,trace-cmp,pc-table)
elseif(RAYLATHE_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "RAYLATHE_SANITIZE is '${RAYLATHE_SANITIZE}'. Set it to address or thread, or leave it empty.")
endif()
add_compile_options(${sanitizers} -O1 -UNDEBUG -gline-tables-only -fno-omit-frame-pointer)
# Instrumentation keeps some loops from being unrolled as they ask.
add_compile_options(-Wno-pass-failed)

# The driver and the library may have no undefined symbols, so the sanitizer's runtime is a shared library.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET sanitizer_runtime PARENT_PATH sanitizer_folder)
add_link_options(${sanitizers} -shared-libsan LINKER:-rpath,${sanitizer_folder})
