# `cpack` makes a .tar.gz and a wheel that hold LLVM, and a .deb that depends on it.

include(DebianPackageOf.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
  culint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PackageOptions.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE
  OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "Your Name <you@example.invalid>"
  CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "checker for the CUDA faults that nvcc lets through")
string(JOIN "\n" CPACK_PACKAGE_DESCRIPTION
  "culint reads a whole CUDA project from its existing build, and finds what nvcc"
  "lets through or reports only as a mangled name at link time. It needs a CUDA"
  "Toolkit's headers, but no GPU.")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")

# dpkg-shlibdeps knows nothing of the headers, and in some runs misses libLLVM,
# to which the development package has a link.
debian_package_of(${CLANG_RESOURCE_DIR}/include/stddef.h headers)
debian_package_of(${LLVM_LIBRARY_DIR}/libLLVM.so llvm)
if(headers AND llvm)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "${headers}, ${llvm}, g++ | libstdc++-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
# A toolkit is often installed by other means.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit | nvidia-cuda-toolkit")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

find_program(CPACK_WHEEL_PROGRAM wheel DOC "Packs the wheel")
if(CPACK_WHEEL_PROGRAM)
  list(APPEND CPACK_GENERATOR External)
endif()
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/wheel/Pack.cmake)
set(CPACK_WHEEL_OBJDUMP ${CMAKE_OBJDUMP})
set(CPACK_WHEEL_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})

include(CPack)
