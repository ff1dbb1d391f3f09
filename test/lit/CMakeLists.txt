find_program(RAYLATHE_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# build/test/lit-test runs lit on the files or folders that it is given.
set(runner ${PROJECT_BINARY_DIR}/test/lit-test)
file(GENERATE OUTPUT ${runner} CONTENT "#!/bin/sh
exec '${RAYLATHE_LIT}' --succinct --verbose --no-progress-bar -D 'output=${CMAKE_CURRENT_BINARY_DIR}' \\
  -D 'path=$<TARGET_FILE_DIR:raylathe-opt>:${LLVM_TOOLS_BINARY_DIR}' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
add_test(NAME lit COMMAND ${runner} ${CMAKE_CURRENT_SOURCE_DIR})
