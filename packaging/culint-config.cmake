# find_package(culint) adds the target `culint`, which checks the whole build.
# It passes on the list CULINT_OPTIONS, as it is at that call.
#
#   culint_add_target(NAME [ALL] [OPTIONS OPTION...] [DEPENDS TARGET...])
#
# adds another. The programs are culint::culint and culint::probe.

include("${CMAKE_CURRENT_LIST_DIR}/culint-targets.cmake")

function(culint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "culint_add_target takes ALL, OPTIONS and DEPENDS, not: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all}
    COMMAND culint::culint check -p "${CMAKE_BINARY_DIR}" ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    COMMENT "Checking with culint"
    USES_TERMINAL VERBATIM)
  if(arg_DEPENDS)
    add_dependencies(${name} ${arg_DEPENDS})
  endif()
endfunction()

# Several folders of one project may look for the package.
if(NOT TARGET culint)
  culint_add_target(culint OPTIONS ${CULINT_OPTIONS})
endif()
