# CPack reads this once for each generator. Debian's package depends on the libraries that the tarball bundles.
if(CPACK_GENERATOR STREQUAL TGZ)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build} Raylathe Bundled /)
elseif(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_DEBIAN_COMPRESSION_TYPE none)  # until it is packed again
  set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PackageDeb.cmake)
endif()
