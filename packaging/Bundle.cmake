# The component `bundle` is a copy of Clang's headers and of every library that
# culint loads, except the C library. With it, an installed culint needs no LLVM
# on its machine.

# Unlike a RUNPATH, an RPATH also holds for the libraries' own libraries.
# LLVM's look in ../lib, which is why the folder has that name.
set_target_properties(culint PROPERTIES INSTALL_RPATH $ORIGIN/../lib/culint/lib)
target_link_options(culint PRIVATE LINKER:--disable-new-dtags)

install(DIRECTORY ${CLANG_RESOURCE_DIR}/include/
  DESTINATION lib/culint/clang/include COMPONENT bundle EXCLUDE_FROM_ALL)
install(CODE "set(program [[$<TARGET_FILE:culint>]])"
  CODE "set(headers [[${CLANG_RESOURCE_DIR}/include]])"
  COMPONENT bundle EXCLUDE_FROM_ALL)
install(SCRIPT CopyLibraries.cmake COMPONENT bundle EXCLUDE_FROM_ALL)
