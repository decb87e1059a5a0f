file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(culint-probe ${sources})
# It is copied to machines that have a GPU but no LLVM, and perhaps an older
# C++ library. LLVM's archives are named as files, since their targets ask for
# zstd and Z3, which it does not use.
find_package(Threads REQUIRED)
target_link_libraries(culint-probe PRIVATE
  culintProbe culintBuild culintHelp culintSupport
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> Threads::Threads)
target_link_options(culint-probe PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)

# Both programs look for the probes in ../share/culint, built or installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/culint)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime_probes
     ${PROJECT_BINARY_DIR}/share/culint/runtime_probes SYMBOLIC)
