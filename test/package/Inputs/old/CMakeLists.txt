cmake_minimum_required(VERSION 3.20)
project(old LANGUAGES CUDA)
add_library(kernels fill.cu scale.cu value.cu)
