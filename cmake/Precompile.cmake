# Precompiles the headers that most sources share, which are over a third of
# the cost of a build. culint's own headers stay out: they change, and CMake
# would hide their warnings.

set(llvm_headers
  <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h> <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h>
  <llvm/Support/Path.h> <map> <set>)
set(clang_headers
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>)

function(culint_precompile directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "^culint")
  foreach(target IN LISTS targets)
    if(target STREQUAL culintFrontend)
      target_precompile_headers(${target} PRIVATE ${llvm_headers} ${clang_headers})
    elseif(target STREQUAL culint-unit-tests)
      target_precompile_headers(${target} PRIVATE ${llvm_headers} <gmock/gmock.h>)
    elseif(target STREQUAL culintSupport)
      target_precompile_headers(${target} PRIVATE ${llvm_headers})
    else()
      target_precompile_headers(${target} REUSE_FROM culintSupport)
    endif()
  endforeach()
  get_directory_property(below DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS below)
    culint_precompile(${subdirectory})
  endforeach()
endfunction()

culint_precompile(${PROJECT_SOURCE_DIR})
