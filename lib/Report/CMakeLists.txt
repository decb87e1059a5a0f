# The rules' pages go into the program, so that it needs no files beside it.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRulePages.cmake)
# A new page may be older than the output, so the list is a dependency too.
file(CONFIGURE OUTPUT RulePages.list CONTENT "${pages}")
add_custom_command(
  OUTPUT RulePages.inc
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=RulePages.inc -P ${embed}
  DEPENDS ${pages} ${embed} ${CMAKE_CURRENT_BINARY_DIR}/RulePages.list
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(culintReport STATIC ${sources} RulePages.inc)
target_include_directories(culintReport SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(culintReport PUBLIC culintProbe culintSupport)
