file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(culintReport STATIC ${sources})
target_link_libraries(culintReport PUBLIC culintProbe culintSupport)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
culint_embed(culintReport RulePages.inc ${pages})

file(GLOB scripts CONFIGURE_DEPENDS html/*.js)
culint_embed(culintReport HtmlScripts.inc ${scripts})
file(GLOB styles CONFIGURE_DEPENDS html/*.css)
culint_embed(culintReport HtmlStyles.inc ${styles})
culint_embed(culintReport HtmlBody.inc ${CMAKE_CURRENT_SOURCE_DIR}/html/body.html)
