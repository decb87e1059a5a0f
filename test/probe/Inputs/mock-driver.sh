#!/bin/sh
# mock-driver.sh DIR: builds a stand-in for NVIDIA's driver, to be put on
# LD_LIBRARY_PATH. It describes one GPU and runs nothing.
set -eu
mkdir -p "$1"
"${CC:-cc}" -shared -fPIC "$(dirname "$0")/mock-driver.c" -o "$1/libcuda.so.1"
ln -s libcuda.so.1 "$1/libnvidia-ml.so.1"
