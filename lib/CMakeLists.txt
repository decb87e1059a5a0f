# Each folder is one library, made of every source in it.
function(culint_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(culint${name} STATIC ${sources})
  target_link_libraries(culint${name} PUBLIC ${ARGN})
endfunction()

culint_library(Support)
set_source_files_properties(Support/Version.cpp PROPERTIES
  COMPILE_DEFINITIONS CULINT_VERSION="${PROJECT_VERSION}")
culint_library(Help culintSupport)
culint_library(Shell culintSupport)
culint_library(Build culintShell)
culint_library(Probe culintBuild ${CMAKE_DL_LIBS})
culint_library(IR culintSupport)
culint_library(Facts culintIR)
culint_library(Models culintFacts)
file(GLOB models CONFIGURE_DEPENDS Models/data/*.yaml)
culint_embed(culintModels ModelFiles.inc ${models})
culint_library(Frontend culintModels ${LLVM_LIBRARY_DIR}/libclang-cpp.so)
set_source_files_properties(Frontend/Arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS CULINT_CLANG_RESOURCE_DIR="${CLANG_RESOURCE_DIR}")
# GCC warns wrongly about Clang's own CXXRecordDecl::bases().
target_compile_options(culintFrontend PRIVATE -Wno-nonnull)
culint_library(Ptx culintSupport)
culint_library(Link culintModels)
culint_library(Symbolic culintIR)
culint_library(Exec culintLink culintSymbolic culintPtx)
culint_library(Replay culintLink)
culint_library(Kernel culintExec)
culint_library(Host culintKernel culintReplay)
culint_library(Rules culintHost culintBuild)
# GCC 12 warns wrongly when a string made from a literal is moved.
target_compile_options(culintRules PRIVATE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overread>")
culint_library(Fixes culintFrontend)
culint_library(Driver culintRules culintFixes culintBuild)
add_subdirectory(Report)
culint_library(Server culintDriver culintReport)
