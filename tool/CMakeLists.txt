add_subdirectory(culint)
