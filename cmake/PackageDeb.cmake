# CPack runs this on the Debian package, to mend its installed size: CPack counts a library again for each link to it.
set(tree ${CPACK_TOPLEVEL_DIRECTORY}/unpacked)
execute_process(COMMAND dpkg-deb --raw-extract ${CPACK_PACKAGE_FILES} ${tree} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND du --summarize --apparent-size --block-size=1K ${tree} OUTPUT_VARIABLE usage
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" size ${usage})
file(READ ${tree}/DEBIAN/control control)
string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${size}" control "${control}")
file(WRITE ${tree}/DEBIAN/control "${control}")
execute_process(COMMAND dpkg-deb --root-owner-group -Zzstd --build ${tree} ${CPACK_PACKAGE_FILES} OUTPUT_QUIET
  COMMAND_ERROR_IS_FATAL ANY)
