find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE test_ command- name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RAYLATHE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/raylathe)
endforeach()
