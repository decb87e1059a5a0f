add_custom_command(
  OUTPUT Options.inc
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(culint ${sources} Options.inc)
target_include_directories(culint SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(culint PRIVATE
  culintServer culintDriver culintReport culintBuild culintHelp LLVM)
