file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(culintReport STATIC ${sources})
target_link_libraries(culintReport PUBLIC culintProbe culintSupport)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
culint_embed(culintReport RulePages.inc ${pages})
