add_custom_command(
  OUTPUT Options.inc
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td
  VERBATIM)

# The script goes into the program, so that it needs no files beside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS record_setup.py)
file(READ record_setup.py script)
file(CONFIGURE OUTPUT RecordSetup.inc CONTENT "R\"script(@script@)script\"\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(culint ${sources} Options.inc)
target_include_directories(culint SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(culint PRIVATE
  culintServer culintDriver culintReport culintReproduce culintBuild culintHelp LLVM)
