add_subdirectory(culint)
add_subdirectory(culint-probe)
