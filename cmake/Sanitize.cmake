# A build under AddressSanitizer and UBSan, with the assertions of LLVM's
# headers and of the C++ library. `./dev sanitize` and `./dev fuzz` make one.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "CULINT_SANITIZE needs Clang as the compiler")
endif()
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                    -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)
