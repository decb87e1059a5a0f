# Finds LLVM 22 and Clang's headers and library beside it, or says what to do.

string(CONCAT how_to_install
  "Run ./dev build, which installs what is missing, or install it yourself:\n"
  "  Debian, Ubuntu: apt install llvm-22-dev libclang-22-dev libclang-cpp22-dev\n"
  "  conda-forge:    llvmdev=22 clangdev=22\n"
  "For an LLVM 22 in another place, pass -DLLVM_ROOT=<its prefix>.")

find_package(LLVM 22.1 QUIET CONFIG PATHS /usr/lib/llvm-22 /usr/lib64/llvm22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "culint needs LLVM 22, and none was found. ${how_to_install}")
endif()
if(NOT TARGET LLVM
   OR NOT EXISTS ${LLVM_INCLUDE_DIR}/clang/AST/AST.h
   OR NOT EXISTS ${LLVM_LIBRARY_DIR}/libclang-cpp.so)
  message(FATAL_ERROR
    "The LLVM in ${LLVM_INSTALL_PREFIX} lacks Clang's headers, libclang-cpp.so "
    "or libLLVM.so. ${how_to_install}")
endif()
set(CLANG_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
message(STATUS "Using LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")
