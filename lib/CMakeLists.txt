# Each folder is one library, made of every source in it.
function(culint_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(culint${name} STATIC ${sources})
  target_link_libraries(culint${name} PUBLIC ${ARGN})
endfunction()

culint_library(Support)
set_source_files_properties(Support/Version.cpp PROPERTIES
  COMPILE_DEFINITIONS CULINT_VERSION="${PROJECT_VERSION}")
culint_library(Build culintSupport)
culint_library(Probe culintBuild ${CMAKE_DL_LIBS})
add_subdirectory(Report)
