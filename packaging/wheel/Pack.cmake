# cpack's External generator runs this to make a wheel of the installed prefix.

include("${CMAKE_CURRENT_LIST_DIR}/PlatformTag.cmake")

set(prefix "${CPACK_TEMPORARY_DIRECTORY}")
set(root "${CPACK_TOPLEVEL_DIRECTORY}/wheel")
set(release culint-${CPACK_PACKAGE_VERSION})
set(package "${root}/culint")
set(data "${root}/${release}.data")
set(info "${root}/${release}.dist-info")

function(move from to)
  get_filename_component(folder "${to}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  file(RENAME "${from}" "${to}")
endfunction()

file(REMOVE_RECURSE "${root}")
if(EXISTS "${prefix}/lib/culint/licences")
  move("${prefix}/lib/culint/licences" "${info}/licenses")
endif()
foreach(folder IN ITEMS bin lib share/culint)
  move("${prefix}/${folder}" "${package}/${folder}")
endforeach()
# man, the shells and CMake look for the rest beside the environment's bin.
move("${prefix}/share" "${data}/data/share")

file(COPY "${CMAKE_CURRENT_LIST_DIR}/culint" DESTINATION "${root}"
  PATTERN __pycache__ EXCLUDE)
file(COPY "${CMAKE_CURRENT_LIST_DIR}/entry_points.txt" DESTINATION "${info}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/../pre-commit.sh"
  "${data}/scripts/culint-pre-commit" COPYONLY)

file(GLOB_RECURSE licences RELATIVE "${info}/licenses" "${info}/licenses/*")
list(TRANSFORM licences REPLACE "(.+)" "License-File: \\1\n")
list(JOIN licences "" licence_fields)
configure_file("${CMAKE_CURRENT_LIST_DIR}/METADATA.in" "${info}/METADATA" @ONLY)

file(GLOB binaries "${package}/bin/*" "${package}/lib/culint/lib/*")
platform_tag(platform ${binaries})
set(tag py3-none-${platform})
configure_file("${CMAKE_CURRENT_LIST_DIR}/WHEEL.in" "${info}/WHEEL" @ONLY)

execute_process(
  COMMAND "${CPACK_WHEEL_PROGRAM}" pack "${root}" --dest-dir "${CPACK_TOPLEVEL_DIRECTORY}"
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
set(CPACK_EXTERNAL_BUILT_PACKAGES "${CPACK_TOPLEVEL_DIRECTORY}/${release}-${tag}.whl")
