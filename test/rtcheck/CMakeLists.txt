block()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/program)
  set(CMAKE_DISABLE_FIND_PACKAGE_embree ON)
  add_subdirectory(${PROJECT_SOURCE_DIR}/bench/rtcheck program)
endblock()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME rtcheck COMMAND Python3::Interpreter -B -m unittest test_rtcheck WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(rtcheck PROPERTIES ENVIRONMENT BUILD=${PROJECT_BINARY_DIR})
