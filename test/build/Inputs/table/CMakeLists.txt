# Correct as it stands. FAULT=rdc, dlink or instantiation breaks it.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(table LANGUAGES CXX CUDA)

add_subdirectory(lib)
add_executable(app main.cpp)
target_include_directories(app PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(app PRIVATE kernels)
if(FAULT STREQUAL dlink)
  set_target_properties(app kernels PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
else()
  set_target_properties(app PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
endif()
