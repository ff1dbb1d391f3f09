# The first Python on the path may be one that does not see the system's packages.
function(rl_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(PYTHON_WITH_NUMPY python3 VALIDATOR rl_has_numpy REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE test_ command- name ${name})
  add_test(NAME ${name} COMMAND ${PYTHON_WITH_NUMPY} -B -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RAYLATHE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/raylathe)
endforeach()
