add_executable(culint-list-units EXCLUDE_FROM_ALL ListUnits.cpp)
target_link_libraries(culint-list-units PRIVATE culintBuild culintFrontend LLVM)
