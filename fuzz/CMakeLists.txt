# Each source is a libFuzzer target. A build without CULINT_SANITIZE only knows
# how to compile them, for clang-tidy's sake.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT CULINT_SANITIZE)
  add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${sources})
  return()
endif()

# Lets libFuzzer see which paths an input takes.
function(culint_guide_fuzzer target)
  target_compile_options(${target} PRIVATE -O1 -fsanitize=fuzzer-no-link)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

culint_guide_fuzzer(culintBuild)
culint_guide_fuzzer(culintPtx)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(TOLOWER fuzz-${name} fuzzer)
  add_executable(${fuzzer} EXCLUDE_FROM_ALL ${source})
  culint_guide_fuzzer(${fuzzer})
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${fuzzer} PRIVATE culintBuild culintIR culintPtx LLVM)
endforeach()
