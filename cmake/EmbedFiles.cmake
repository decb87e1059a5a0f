# culint_embed(TARGET OUTPUT FILE...) lets TARGET's sources include OUTPUT, which
# has EMBEDDED_FILE("name without its extension", "text") for each file. That
# way the program needs no files beside it.

if(CMAKE_SCRIPT_MODE_FILE)
  set(all "")
  foreach(file IN LISTS FILES)
    get_filename_component(name "${file}" NAME_WE)
    file(READ "${file}" text)
    string(APPEND all "EMBEDDED_FILE(\"${name}\", R\"embedded(${text})embedded\")\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${all}")
  return()
endif()

function(culint_embed target output)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  # A new file may be older than the output, so the list is a dependency too.
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${ARGN}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${ARGN} ${script} ${CMAKE_CURRENT_BINARY_DIR}/${output}.list
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
