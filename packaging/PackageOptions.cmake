# cpack reads this once for each kind of package.

if(CPACK_GENERATOR STREQUAL "External" AND NOT CPACK_WHEEL_PROGRAM)
  message(FATAL_ERROR
    "The wheel needs the program 'wheel': python-wheel-common in Debian, and "
    "wheel in pip and conda-forge. Install it, and run cmake again.")
elseif(NOT CPACK_GENERATOR STREQUAL "DEB")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build}" culint bundle /)
elseif(NOT CPACK_DEBIAN_PACKAGE_DEPENDS)
  message(FATAL_ERROR
    "A .deb cannot depend on this build's LLVM, which is not from a Debian "
    "package. Use the .tar.gz.")
endif()
