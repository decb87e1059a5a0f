// What the words of a command say about the program that it runs.

#ifndef CULINT_BUILD_TOOLS_H
#define CULINT_BUILD_TOOLS_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

enum class Tool : uint8_t {
  None,
  Shell,
  CMake,
  KokkosLauncher,
  Archiver,
  Linker,
  // The compilers.
  Nvcc,
  /// Kokkos's script, which gives C++ sources to nvcc as CUDA.
  NvccWrapper,
  /// NVIDIA's HPC compilers, such as nvc++.
  Hpc,
  Cxx,
  C,
  /// It compiles nothing that culint reads, but may drive a link.
  OtherDriver,
};

/// By its name alone: `/usr/bin/x86_64-linux-gnu-g++-12` is Tool::Cxx.
Tool toolNamed(StringRef Program);
inline bool isCompiler(Tool T) { return T >= Tool::Nvcc; }

/// Where the tool's own command starts in \p Arguments, behind any launchers.
/// Their end if they have no tool.
size_t findTool(ArrayRef<std::string> Arguments);

/// Whether it is prose, or a program that takes sources and the names of
/// compilers only as text, as `echo` and `grep` do.
bool onlyMentions(ArrayRef<std::string> Arguments);

/// The words that name a CUDA, C++ or C source as an input.
std::vector<StringRef> sourcesAmong(ArrayRef<std::string> Arguments);

/// For a command with no tool that is known.
enum class Resemblance : uint8_t {
  None,
  /// It may compile a source, but not from these arguments alone.
  Indirect,
  /// Its arguments read like a compiler's.
  Compiler,
};
Resemblance resemblanceOf(ArrayRef<std::string> Arguments);

/// The command that `kokkos_launch_compiler` runs, given \p Arguments.
std::vector<std::string> launchedByKokkos(ArrayRef<std::string> Arguments);

/// Web pages and word processors put characters into a command that no
/// compiler takes.
Error refuseTypography(ArrayRef<std::string> Arguments);

} // namespace culint

#endif
