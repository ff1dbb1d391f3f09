# CPack runs this before it packs the files. Its own stripping would take the symbols by which gdb finds shaders.
file(GLOB_RECURSE binaries ${CPACK_TEMPORARY_DIRECTORY}/*)
list(FILTER binaries INCLUDE REGEX "/(bin/raylathe|lib/lib[^/]*raylathe[^/]*)$")
foreach(binary IN LISTS binaries)
  if(NOT IS_SYMLINK ${binary})
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CPACK_RAYLATHE_STRIP} --strip-all
      --keep-symbol=__jit_debug_descriptor --keep-symbol=__jit_debug_register_code ${binary})
  endif()
endforeach()
