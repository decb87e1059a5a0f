cmake_minimum_required(VERSION 3.20)
# C is for LLVM's package file, which probes for its libraries with it.
project(culint VERSION 0.1.0 LANGUAGES C CXX)

option(CULINT_WERROR "Treat compiler warnings as errors" OFF)
option(CULINT_ASSERTIONS "Check invariants, whatever the build type" OFF)
option(CULINT_SANITIZE "Build with ASan and UBSan, and the fuzzers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The time goes into Clang's library, so -O3 would only slow the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_program(CCACHE ccache)
# ccache caches nothing that uses a precompiled header, so a build has one or
# the other.
if(CCACHE)
  set(without_ccache OFF)
else()
  set(without_ccache ON)
endif()
option(CULINT_PRECOMPILE "Precompile LLVM's headers" ${without_ccache})
if(CCACHE AND NOT CULINT_PRECOMPILE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(cmake/FindLLVM22.cmake)
include(cmake/EmbedFiles.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -fno-exceptions -fno-rtti)
if(CULINT_WERROR)
  add_compile_options(-Werror)
endif()
if(CULINT_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
if(CULINT_SANITIZE)
  include(cmake/Sanitize.cmake)
endif()
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
include_directories(lib)

add_subdirectory(lib)
add_subdirectory(tool)
add_subdirectory(packaging)
add_subdirectory(bench)
add_subdirectory(test)
add_subdirectory(fuzz)
if(CULINT_PRECOMPILE)
  include(cmake/Precompile.cmake)
endif()
