# What `cmake --install` and CPack deliver. Every path in it is relative, so the tree can be moved. The driver's
# manifest and the command rely on these folders' names, which therefore do not follow GNUInstallDirs.
include(CMakePackageConfigHelpers)

install(TARGETS rl_library EXPORT Raylathe LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/raylathe DESTINATION include)
install(EXPORT Raylathe NAMESPACE Raylathe:: FILE RaylatheConfig.cmake DESTINATION lib/cmake/Raylathe)
# A minor version may change the ABI, but programs still compile.
write_basic_package_version_file(RaylatheConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/RaylatheConfigVersion.cmake DESTINATION lib/cmake/Raylathe)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/raylathe)
install(FILES LICENSE DESTINATION share/doc/raylathe RENAME copyright)  # where Debian looks
install(DIRECTORY docs examples DESTINATION share/doc/raylathe USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(TARGETS vulkan_raylathe LIBRARY DESTINATION lib)
install(TARGETS raylathe RUNTIME_DEPENDENCY_SET command_needs RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/raylathe ${PROJECT_BINARY_DIR}/share/vulkan DESTINATION share)
# RPATH, unlike RUNPATH, also serves the bundled libraries' own needs. The build tree gets the same one: CMake would
# pad its own with empty entries, which make the loader search the working folder.
set_target_properties(raylathe PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/raylathe" BUILD_WITH_INSTALL_RPATH ON)
target_link_options(raylathe PRIVATE LINKER:--disable-new-dtags)

# For the tarball alone: the command's libraries that a plain Linux system lacks.
install(RUNTIME_DEPENDENCY_SET command_needs
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+|z|zstd|raylathe)\\.so"
  LIBRARY DESTINATION lib/raylathe COMPONENT Bundled EXCLUDE_FROM_ALL)

# The notices of what is linked in or bundled, as Debian keeps them.
foreach(package llvm-22-dev libclc-22 glslang-dev spirv-tools libcli11-dev libtomlplusplus-dev nlohmann-json3-dev
    libassimp5 libdraco7 libimath-3-1-29 libminizip1 libopenexr-3-1-30 libspng0 libstb0)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION share/doc/raylathe/notices RENAME ${package} OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION share/doc/raylathe/notices OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME raylathe)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Ray-tracing shaders without ray-tracing hardware")
set(CPACK_PACKAGE_DESCRIPTION "A Vulkan driver, a command and a C++ library.")
set(CPACK_PACKAGE_CONTACT "The Raylathe project")
set(CPACK_PACKAGE_FILE_NAME raylathe-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RAYLATHE_STRIP ${CMAKE_STRIP})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PackageStrip.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-22)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageKinds.cmake)
include(CPack)
