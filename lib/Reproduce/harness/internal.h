// What harness.cpp and trials.cpp share.

#ifndef REPRODUCE_INTERNAL_H
#define REPRODUCE_INTERNAL_H

#include "reproduce.h"

#include <cuda.h>

#include <functional>
#include <map>
#include <string>

namespace repro {

struct Buffer {
  char *Start;
  std::size_t Bytes;
};

struct Launch {
  std::string Key;
  dim3 Grid, Block;
  std::size_t SharedBytes;
  void **Arguments;
};

inline std::size_t count(dim3 Size) {
  return std::size_t{Size.x} * Size.y * Size.z;
}

/// Whether the driver has filled the buffers, and not the program.
bool hasMadeUpData();
/// Those that the program holds now.
std::vector<Buffer> &buffers();
/// The host's stand-in for each device variable, by its mangled name.
std::map<std::string, const void *> &variables();

/// Prints a line for culint-probe; the second also ends the program.
void say(const char *Label, const std::string &Text);
[[noreturn]] void stop(const char *Label, const std::string &Text);
void require(CUresult Status, const char *Step);

std::string demangled(const std::string &Key);
unsigned mostShared();
std::vector<char> read(const Buffer &From, std::size_t Offset,
                       std::size_t Bytes);
void start(CUfunction Kernel, const Launch &How);

/// Makes the plan's trial of \p How, which \p Run launches with a given grid.
/// It ends the program if the fault shows, and else leaves all as it was.
void makeTrial(const Launch &How, const std::function<cudaError_t(dim3)> &Run);

} // namespace repro

#endif
