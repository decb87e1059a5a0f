# shellcheck shell=bash
# What ./dev needs, how to tell that it is there, and how to install it.

deps=$PWD/.deps/env
export PATH=$deps/bin:$PATH

# A need that is in neither table is a program, in a package of its own name.
declare -A apt_packages=(
  [compiler]="g++"
  [llvm]="llvm-22-dev libclang-22-dev libclang-cpp22-dev"
  [lit]="llvm-22-tools"
  [gtest]="libgtest-dev libgmock-dev"
  # Only where NVIDIA's repository is set up; Debian's own toolkit is too old.
  [cuda]="cuda-minimal-build-13-0 libcublas-dev-13-0"
  [ninja]="ninja-build"
  [clang-format]="clang-format-22"
  [clang-tidy]="clang-tidy-22"
  [sanitizers]="clang-22 libclang-rt-22-dev"
  [npm]="nodejs npm"
  [wheel]="python-wheel-common"
  [venv]="python3-venv"
)
declare -A conda_packages=(
  [compiler]="gcc=14 gxx=14 conda-gcc-specs binutils"
  # conda-forge's libraries need its own compiler and C++ library.
  [llvm]="llvmdev=22 clangdev=22 gcc=14 gxx=14 conda-gcc-specs binutils"
  [lit]="lit llvm-tools=22 pyyaml"
  [gtest]="gtest gmock"
  [cuda]="cuda-version=13 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl cuda-driver-dev libcublas-dev"
  [clang-format]="clang-format=22"
  [clang-tidy]="clang-tools=22"
  [sanitizers]="clangxx=22 compiler-rt=22"
  [npm]="nodejs"
  [venv]="python"
  # conda-forge has none.
  [chromium]=""
)

die() {
  printf 'dev: %s\n' "$@" >&2
  exit 1
}

on_path() { command -v "$1" >/dev/null; }

# Prints the path of the first of these programs that exists.
first_program() {
  local program
  for program; do
    if command -v "$program"; then return; fi
  done
  return 1
}

# Prints the prefix of an LLVM 22 that has Clang's headers and library.
llvm_prefix() {
  local config
  for config in ${LLVM_ROOT:+"$LLVM_ROOT/bin/llvm-config"} "$deps/bin/llvm-config" \
    llvm-config-22 llvm-config; do
    if [[ $("$config" --version 2>/dev/null) == 22.* &&
      -f $("$config" --cmakedir)/LLVMConfig.cmake &&
      -f $("$config" --includedir)/clang/AST/AST.h &&
      -f $("$config" --libdir)/libclang-cpp.so ]]; then
      "$config" --prefix
      return
    fi
  done
  return 1
}

llvm_tool() {
  local prefix
  prefix=$(llvm_prefix) || prefix=$deps
  first_program "$prefix/bin/$1" "$prefix/libexec/llvm/$1" "$deps/bin/$1" "$1-22"
}

lit_path() { llvm_tool lit || first_program lit; }

nvcc_path() {
  first_program ${CUDA_HOME:+"$CUDA_HOME/bin/nvcc"} \
    ${CUDA_PATH:+"$CUDA_PATH/bin/nvcc"} nvcc /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc
}

# compiles OPTION...: whether the C++20 on standard input does.
compiles() { "${CXX:-c++}" -std=c++20 -x c++ -fsyntax-only "$@" - 2>/dev/null; }

is_present() {
  case $1 in
  compiler) compiles <<<'#include <compare>' ;;
  cmake) on_path cmake && printf '3.20\n%s\n' "$(cmake --version | awk '{print $3; exit}')" | sort -CV ;;
  llvm) llvm_prefix ;;
  lit) lit_path && llvm_tool FileCheck && llvm_tool split-file ;;
  gtest) compiles -I"$deps/include" <<<'#include <gmock/gmock.h>' ;;
  cuda) nvcc_path ;;
  venv) python3 -c 'import ensurepip' 2>/dev/null ;;
  nvim) on_path nvim && nvim --clean --headless '+execute "cquit" !has("nvim-0.11")' ;;
  chromium) "$(first_program chromium chromium-browser google-chrome)" --version 2>&1 ;;
  npm) on_path npm && node -e 'process.exit(+(parseInt(process.versions.node) < 20))' ;;
  sanitizers) CXX=$(llvm_tool clang++) compiles <<<'#include <fuzzer/FuzzedDataProvider.h>' ;;
  clang-*) llvm_tool "$1" ;;
  *) on_path "$1" ;;
  esac >/dev/null
}

# Leaves in the array `missing` those of its arguments that are not there.
find_missing() {
  local need
  hash -r
  missing=()
  for need; do
    is_present "$need" || missing+=("$need")
  done
}

may_use() { [[ ${CULINT_INSTALL:-$1} == "$1" ]]; }

# Installs the needs that apt has packages for.
install_with_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq) need names packages=()
  may_use apt && on_path apt-get || return 0
  if [[ $EUID != 0 ]]; then
    on_path sudo || return 0
    apt=(sudo "${apt[@]}")
  fi
  echo "dev: looking for $* with apt" >&2
  "${apt[@]}" update || true
  for need; do
    read -ra names <<<"${apt_packages[$need]:-$need}"
    if apt-get --simulate install "${names[@]}" &>/dev/null; then
      packages+=("${names[@]}")
    fi
  done
  [[ ${#packages[@]} == 0 ]] ||
    "${apt[@]}" install --yes --no-install-recommends "${packages[@]}" || true
}

install_with_conda() {
  local conda action=create need names packages=()
  [[ $# != 0 ]] && may_use conda || return 0
  conda=$(first_program micromamba mamba conda) || return 0
  for need; do
    read -ra names <<<"${conda_packages[$need]-$need}"
    packages+=("${names[@]}")
  done
  [[ ${#packages[@]} != 0 ]] || return 0
  [[ ! -d $deps/conda-meta ]] || action=install
  echo "dev: installing $* from conda-forge into .deps/" >&2
  "$conda" "$action" --yes --prefix "$deps" --override-channels \
    --channel conda-forge "${packages[@]}" || true
}

# Installs what it can of these needs, and leaves the rest in `missing`.
prefer() {
  find_missing "$@"
  [[ ${#missing[@]} != 0 ]] || return 0
  install_with_apt "${missing[@]}"
  find_missing "$@"
  # conda-forge's compiler comes with its LLVM, and sees no system library.
  if [[ " ${missing[*]} " =~ " llvm "|" compiler " && " $* " == *" gtest "* ]]; then
    missing+=(gtest)
  fi
  install_with_conda "${missing[@]}"
  find_missing "$@"
}

require() {
  local need
  prefer "$@"
  [[ ${#missing[@]} != 0 ]] || return 0
  echo "dev: install these, then run this again:" >&2
  for need in "${missing[@]}"; do
    printf '  %s\n    apt:         %s\n    conda-forge: %s\n' "$need" \
      "${apt_packages[$need]:-$need}" "${conda_packages[$need]:-$need}" >&2
  done
  die "an LLVM 22 or a CUDA Toolkit in an unusual place is named by LLVM_ROOT or CUDA_HOME"
}
