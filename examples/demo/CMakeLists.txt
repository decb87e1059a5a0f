# A project with three faults. Check it with `./dev demo`.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures")
project(demo LANGUAGES CXX CUDA)

add_library(physics STATIC drag.cu step.cu scale.cu)

add_executable(demo main.cu)
target_link_libraries(demo PRIVATE physics)
