rl_layer(shaderlib USES rl_abi)

# The same sources again, as bitcode for every target. WebAssembly serves as the neutral triple: it has 64-bit
# pointers in one address space, and the C calling convention.
set(flags --target=wasm64 -std=c++20 -O2 -ffreestanding -fno-exceptions -fno-strict-aliasing -fno-math-errno
    -ffp-contract=off -fno-vectorize -fno-slp-vectorize -fno-ident -mllvm -enable-noalias-to-md-conversion=false
    -I${PROJECT_SOURCE_DIR}/src)
foreach(name access general_access general_sampling maths sampling)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${source} DEPFILE ${name}.d
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${flags} -MD -MF ${name}.d -emit-llvm -c ${source} -o ${name}.bc)
  list(APPEND modules ${name}.bc)
endforeach()

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/shaderlib.bc)
add_custom_command(OUTPUT ${bitcode} DEPENDS ${modules}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${modules} -o ${bitcode})
set_source_files_properties(library.cpp PROPERTIES
  OBJECT_DEPENDS ${bitcode} COMPILE_DEFINITIONS RL_BITCODE_FILE="${bitcode}")
