add_executable(triangles triangles.cpp)
target_link_libraries(triangles PRIVATE Raylathe::raylathe)
set_target_properties(triangles PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
