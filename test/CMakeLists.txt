# `cmake --build build --target check` builds and runs every test. Nothing here
# is needed for, or part of, the default build.

find_program(LIT NAMES lit llvm-lit lit.py NAMES_PER_DIR
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
find_program(FILECHECK FileCheck
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm)
find_package(GTest QUIET)
find_program(NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH
  PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)

set(missing)
foreach(found IN ITEMS LIT FILECHECK GTest_FOUND NVCC)
  if(NOT ${found})
    string(REPLACE "_FOUND" "" tool ${found})
    list(APPEND missing ${tool})
  endif()
endforeach()
if(missing)
  list(JOIN missing ", " missing)
  add_custom_target(check
    COMMAND ${CMAKE_COMMAND} -E echo
            "The tests need ${missing}; ./dev test installs what is missing."
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

add_subdirectory(unit)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# The tests build the reproducers' harness with nvcc. This gives clang-tidy its command.
execute_process(COMMAND ${NVCC} --dryrun -c any.cu ERROR_VARIABLE steps OUTPUT_QUIET)
string(REGEX MATCH "INCLUDES=\"-I([^\"]+)" _ "${steps}")
file(GLOB harness CONFIGURE_DEPENDS ../lib/Reproduce/harness/*.cpp)
add_library(culintHarness OBJECT EXCLUDE_FROM_ALL ${harness})
target_include_directories(culintHarness SYSTEM PRIVATE ${CMAKE_MATCH_1})

add_custom_target(test-programs)
add_dependencies(test-programs culint culint-probe culint-unit-tests manual-pages)
add_custom_target(check
  COMMAND ${LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(check test-programs)
