# Installs the libraries that `program` loads, with their licences and that of
# Clang's `headers`.

include("${CMAKE_CURRENT_LIST_DIR}/InstallLicences.cmake")

file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${program}"
  RESOLVED_DEPENDENCIES_VAR libraries
  # One library may be reached by two paths.
  CONFLICTING_DEPENDENCIES_PREFIX twice
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
foreach(name IN LISTS twice_FILENAMES)
  list(GET twice_${name} 0 library)
  list(APPEND libraries "${library}")
endforeach()

set(bundle "${CMAKE_INSTALL_PREFIX}/lib/culint")
foreach(library IN LISTS libraries)
  get_filename_component(name "${library}" NAME)
  get_filename_component(file "${library}" REALPATH)
  file(INSTALL "${file}" DESTINATION "${bundle}/lib" RENAME "${name}")
  install_licences("${file}" "${bundle}/licences")
endforeach()
install_licences("${headers}/stddef.h" "${bundle}/licences")
