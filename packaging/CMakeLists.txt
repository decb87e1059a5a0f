# What `cmake --install` and `cpack` make. The programs find their files from
# where they are, so the layout below the prefix is fixed and may be moved.

include(CMakePackageConfigHelpers)

set_target_properties(culint-probe PROPERTIES EXPORT_NAME probe)
install(TARGETS culint culint-probe EXPORT culint DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime_probes DESTINATION share/culint)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/culint)
install(FILES ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/culint)

foreach(program IN ITEMS culint culint-probe)
  add_custom_command(
    OUTPUT ${program}.1.gz
    COMMAND ${program} --manual-page > ${program}.1
    COMMAND gzip --best --no-name --force ${program}.1
    DEPENDS ${program}
    VERBATIM)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz
    DESTINATION share/man/man1)
  # These two shells load a script by the name of the command.
  install(FILES completion/culint.bash RENAME ${program}
    DESTINATION share/bash-completion/completions)
  install(FILES completion/culint.fish RENAME ${program}.fish
    DESTINATION share/fish/vendor_completions.d)
endforeach()
add_custom_target(manual-pages ALL DEPENDS culint.1.gz culint-probe.1.gz)
# Debian's zsh looks in the first under /usr, and every zsh in the second under
# /usr/local.
foreach(folder IN ITEMS vendor-completions site-functions)
  install(FILES completion/culint.zsh RENAME _culint DESTINATION share/zsh/${folder})
endforeach()

write_basic_package_version_file(culint-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES culint-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/culint-config-version.cmake
  DESTINATION share/cmake/culint)
install(EXPORT culint NAMESPACE culint:: FILE culint-targets.cmake
  DESTINATION share/cmake/culint)

include(Bundle.cmake)
include(Packages.cmake)
