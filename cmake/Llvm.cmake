# rl_llvm: LLVM's headers and static libraries. Applications and other drivers bring their own LLVM, so ours
# is never a shared one.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(CMAKE_CROSSCOMPILING)
  # The tools must run on this machine.
  find_program(RAYLATHE_LLVM_LINK llvm-link PATHS /usr/lib/llvm-22/bin NO_DEFAULT_PATH REQUIRED)
  cmake_path(GET RAYLATHE_LLVM_LINK PARENT_PATH LLVM_TOOLS_BINARY_DIR)
endif()
llvm_map_components_to_libnames(llvm_libraries
  analysis bitreader bitwriter core instcombine ipo irreader jitlink linker passes scalaropts support
  transformutils AArch64CodeGen NVPTXCodeGen X86CodeGen AArch64Desc NVPTXDesc X86Desc AArch64Info NVPTXInfo
  X86Info)

add_library(rl_llvm INTERFACE)
target_include_directories(rl_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(rl_llvm INTERFACE ${llvm_libraries})

# Debian's LLVM names Z3 by an absolute path, which is wrong when cross-compiling. Nothing here uses it.
get_target_property(llvm_needs LLVMSupport INTERFACE_LINK_LIBRARIES)
list(FILTER llvm_needs EXCLUDE REGEX libz3)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${llvm_needs}")
