file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(culint-unit-tests EXCLUDE_FROM_ALL ${sources})
set_target_properties(culint-unit-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Optimising GoogleTest's macros takes far longer than running them.
target_compile_options(culint-unit-tests PRIVATE -O0)
set_source_files_properties(ProbePairsTest.cpp PROPERTIES
  COMPILE_DEFINITIONS CULINT_SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
set_source_files_properties(IntegerProgramsTest.cpp KernelBoundsTest.cpp
  PROPERTIES
  COMPILE_DEFINITIONS CULINT_HOST_COMPILER="${CMAKE_CXX_COMPILER}")

get_directory_property(libraries DIRECTORY ${PROJECT_SOURCE_DIR}/lib
  BUILDSYSTEM_TARGETS)
list(FILTER libraries INCLUDE REGEX "^culint[A-Z]")
target_link_libraries(culint-unit-tests PRIVATE
  ${libraries} culintReport LLVM GTest::gmock_main)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
