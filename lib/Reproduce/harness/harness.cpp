// Stands between the project's code and the CUDA runtime, by the linker's
// --wrap. It keeps track of the buffers, and starts the driver's trial.
//
// culint-probe reads the lines that start with "reached:", "shown:", "result:",
// "no trial:" and "cannot run:".

#include "internal.h"

#include <cxxabi.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

// The linker chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaMallocManaged(void **, size_t, unsigned);
cudaError_t __real_cudaFree(void *);
cudaError_t __real_cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind,
                                   cudaStream_t);
cudaError_t __real_cudaMemsetAsync(void *, int, size_t, cudaStream_t);
cudaError_t __real_cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                                    cudaStream_t);
cudaError_t __real___cudaLaunchKernel(CUkernel, dim3, dim3, void **, size_t,
                                      cudaStream_t);
cudaError_t __real_cudaLaunchCooperativeKernel(const void *, dim3, dim3,
                                               void **, size_t, cudaStream_t);
cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *,
                                       void **);
void __real___cudaRegisterVar(void **, char *, char *, const char *, int,
                              size_t, int, int);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace repro {

// These are used before main and after it, and so are never destroyed.
std::vector<Buffer> &buffers() {
  static auto *All = new std::vector<Buffer>;
  return *All;
}

std::map<std::string, const void *> &variables() {
  static auto *All = new std::map<std::string, const void *>;
  return *All;
}

void say(const char *Label, const std::string &Text) {
  std::printf("\n%s: %s\n", Label, Text.c_str());
  std::fflush(stdout);
}

void stop(const char *Label, const std::string &Text) {
  say(Label, Text);
  _exit(1);
}

void require(CUresult Status, const char *Step) {
  const char *Name = "";
  if (Status != CUDA_SUCCESS && cuGetErrorName(Status, &Name) == CUDA_SUCCESS)
    stop("cannot run", std::string(Step) + " gives " + Name);
}

std::string demangled(const std::string &Key) {
  char *Text = abi::__cxa_demangle(Key.c_str(), nullptr, nullptr, nullptr);
  std::string Result = Text ? Text : Key;
  std::free(Text);
  return Result;
}

unsigned mostShared() {
  int Most = 0;
  cudaDeviceGetAttribute(&Most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  return Most;
}

std::vector<char> read(const Buffer &From, size_t Offset, size_t Bytes) {
  std::vector<char> Copy(Bytes);
  cudaMemcpy(Copy.data(), From.Start + Offset, Bytes, cudaMemcpyDefault);
  return Copy;
}

void start(CUfunction Kernel, const Launch &How) {
  cuFuncSetAttribute(Kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                     static_cast<int>(How.SharedBytes));
  require(cuLaunchKernel(Kernel, How.Grid.x, How.Grid.y, How.Grid.z,
                         How.Block.x, How.Block.y, How.Block.z,
                         static_cast<unsigned>(How.SharedBytes), nullptr,
                         How.Arguments, nullptr),
          "the launch");
}

namespace {

/// The launches that get a trial, and those that are held back.
constexpr int MaxTrials = 3, MaxDelays = 40;
/// A benchmark may launch the kernel many thousand times, to no further end.
constexpr int MaxLaunches = 32;
constexpr size_t MaxBlocks = 256;

bool UsesOtherData = false, HasMadeUpData = false;

/// An edit may well change the kernel's parameters, so only its name counts.
bool isTheKernel(const std::string &Key) {
  std::string Own = ThePlan.Kernel;
  return !Own.empty() && (Key == Own || Key.find(std::to_string(Own.size()) +
                                                 Own) != std::string::npos);
}

void noteLaunch(const std::string &Key) {
  static bool IsReached = false;
  if ((isTheKernel(Key) || !*ThePlan.Kernel) && !std::exchange(IsReached, true))
    say("reached", *ThePlan.Kernel
                       ? std::string("kernel '") + ThePlan.Kernel + "'"
                       : "a launch");
}

const char *keyOf([[maybe_unused]] const void *Kernel) {
  const char *Key = "";
#if CUDA_VERSION >= 12030
  if (*ThePlan.Kernel)
    cudaFuncGetName(&Key, Kernel);
#endif
  return Key;
}

void printDigest(const std::vector<Buffer> &All) {
  constexpr size_t Chunk = size_t{64} << 20;
  std::uint64_t Hash = cudaDeviceSynchronize();
  for (const Buffer &Each : All)
    for (size_t At = 0; At < Each.Bytes; At += Chunk) {
      std::vector<char> Part = read(Each, At, std::min(Chunk, Each.Bytes - At));
      Hash =
          Hash * 31 + std::hash<std::string_view>()({Part.data(), Part.size()});
    }
  std::printf("\nresult: %016llx\n", static_cast<unsigned long long>(Hash));
  std::fflush(stdout);
}

/// Starts any work in \p Stream, by \p Run.
cudaError_t enqueue(bool IsHeldBack, cudaStream_t Stream,
                    const std::function<cudaError_t()> &Run) {
  static int Delays = 0;
  if (ThePlan.Does == Trial::Delayed && IsHeldBack && ++Delays <= MaxDelays)
    cudaLaunchHostFunc(Stream, [](void *) { usleep(50000); }, nullptr);
  cudaError_t Status = Run();
  if (ThePlan.Does == Trial::InOrder)
    cudaDeviceSynchronize();
  return Status;
}

bool comparesStreams() { return ThePlan.Does >= Trial::InOrder; }

cudaError_t examine(const Launch &How, cudaStream_t Stream,
                    const std::function<cudaError_t(dim3)> &Run) {
  static int Trials = 0;
  bool IsOwn = isTheKernel(How.Key), IsTried = IsOwn && ++Trials <= MaxTrials;
  noteLaunch(How.Key);
  if (IsTried)
    makeTrial(How, Run);
  if (IsOwn && ThePlan.TrimsGrid && count(How.Grid) > MaxBlocks) {
    Run(dim3(std::min(How.Grid.x, 4U), std::min(How.Grid.y, 2U),
             std::min(How.Grid.z, 2U)));
    std::printf("the kernel's first blocks end with %s\n",
                cudaGetErrorName(cudaDeviceSynchronize()));
    std::exit(0);
  }
  cudaError_t Status = enqueue(IsOwn, Stream, [&] { return Run(How.Grid); });
  if (IsTried && ThePlan.Does == Trial::Result)
    printDigest(buffers());
  if (IsOwn && !comparesStreams() &&
      Trials == (ThePlan.Does == Trial::None ? MaxLaunches : MaxTrials)) {
    std::printf("the kernel has run %d times, and ends with %s\n", Trials,
                cudaGetErrorName(cudaDeviceSynchronize()));
    std::exit(0);
  }
  return Status;
}

cudaError_t track(void **Result, size_t Bytes,
                  const std::function<cudaError_t(size_t)> &Allocate) {
  // The block that a trial adds may well go past the end.
  size_t All =
      ThePlan.Does == Trial::LargerGrid ? 2 * Bytes + (1 << 20) : Bytes;
  size_t Free = 0, Total = 0;
  if (cudaMemGetInfo(&Free, &Total) == cudaSuccess && All > Free / 10 * 9)
    stop("cannot run", "it needs " + std::to_string(All >> 20) +
                           " MiB more, and " + std::to_string(Free >> 20) +
                           " MiB are free");
  static bool IsReached = false;
  if (!std::exchange(IsReached, true))
    say("reached", "an allocation");
  cudaError_t Status = Allocate(All);
  if (Status != cudaSuccess || ThePlan.Does == Trial::None)
    return Status;
  static bool IsRegistered =
      !comparesStreams() || std::atexit([] { printDigest(buffers()); }) == 0;
  // What is compared must not depend on what the memory held before.
  if (IsRegistered)
    cudaMemset(*Result, 0, All);
  cudaStreamSynchronize(nullptr);
  buffers().push_back({static_cast<char *>(*Result), Bytes});
  return Status;
}

CUfunction findKernel(const char *Key) {
  CUmodule Module = nullptr;
  require(cuModuleLoad(&Module, "kernels.fatbin"), "loading kernels.fatbin");
  CUfunction Found = nullptr;
  if (cuModuleGetFunction(&Found, Module, Key) == CUDA_SUCCESS)
    return Found;
#if CUDA_VERSION >= 12040
  // nvcc has its own names for what is local to a file.
  unsigned Count = 0;
  cuModuleGetFunctionCount(&Count, Module);
  std::vector<CUfunction> All(Count);
  cuModuleEnumerateFunctions(All.data(), Count, Module);
  for (CUfunction Each : All)
    if (const char *Name = ""; cuFuncGetName(&Name, Each) == CUDA_SUCCESS &&
                               demangled(Name) == demangled(Key) &&
                               cuFuncLoad(Each) == CUDA_SUCCESS)
      return Each;
#endif
  stop("cannot run", "there is no kernel " + demangled(Key) +
                         "; if its parameters have changed, edit the driver");
}

} // namespace

void chooseData(int ArgumentCount) { UsesOtherData = ArgumentCount > 1; }
bool usesOtherData() { return UsesOtherData; }
bool hasMadeUpData() { return HasMadeUpData; }

char *allocate(size_t Bytes, const void *Pattern, size_t PatternBytes) {
  HasMadeUpData = true;
  void *New = nullptr;
  if (cudaError_t Status = cudaMalloc(&New, std::max<size_t>(Bytes, 1)))
    stop("cannot run", cudaGetErrorName(Status));
  char *Start = static_cast<char *>(New);
  cudaMemset(Start, 0, Bytes);
  size_t Done = std::min(Bytes, PatternBytes);
  if (Done != 0)
    cudaMemcpy(Start, Pattern, Done, cudaMemcpyHostToDevice);
  for (; Done != 0 && Done < Bytes; Done *= 2)
    cudaMemcpy(Start + Done, Start, std::min(Done, Bytes - Done),
               cudaMemcpyDeviceToDevice);
  return Start;
}

void launch(const char *Key, dim3 Grid, dim3 Block, unsigned SharedBytes,
            std::vector<Argument> Arguments) {
  if (cudaError_t Status = __real_cudaFree(nullptr))
    stop("cannot run", cudaGetErrorName(Status));
  CUfunction Kernel = findKernel(Key);
  if (SharedBytes == AllShared) {
    int Static = 0;
    cuFuncGetAttribute(&Static, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, Kernel);
    SharedBytes = mostShared() - Static;
  }
  std::vector<void *> Addresses;
  for (Argument &Each : Arguments)
    Addresses.push_back(Each.data());
  Launch How{Key, Grid, Block, SharedBytes, Addresses.data()};
  examine(How, nullptr, [&](dim3 Own) {
    start(Kernel, {Key, Own, Block, SharedBytes, How.Arguments});
    return cudaSuccess;
  });
  std::printf("the kernel ends with %s\n",
              cudaGetErrorName(cudaDeviceSynchronize()));
}

} // namespace repro

using namespace repro;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// PyTorch's own allocator would hide where a tensor ends.
void *repro_allocate(size_t Bytes, int, cudaStream_t) {
  HasMadeUpData = true;
  void *New = nullptr;
  return Bytes != 0 && cudaMalloc(&New, Bytes) == cudaSuccess ? New : nullptr;
}

void repro_free(void *Start, size_t, int, cudaStream_t) { cudaFree(Start); }

cudaError_t __wrap_cudaMalloc(void **Result, size_t Bytes) {
  return track(Result, Bytes,
               [&](size_t All) { return __real_cudaMalloc(Result, All); });
}

cudaError_t __wrap_cudaMallocManaged(void **Result, size_t Bytes,
                                     unsigned Flags) {
  return track(Result, Bytes, [&](size_t All) {
    return __real_cudaMallocManaged(Result, All, Flags);
  });
}

cudaError_t __wrap_cudaFree(void *Start) {
  auto Own =
      std::find_if(buffers().begin(), buffers().end(),
                   [&](const Buffer &Each) { return Each.Start == Start; });
  if (Own != buffers().end()) {
    if (comparesStreams())
      printDigest({*Own});
    buffers().erase(Own);
  }
  return __real_cudaFree(Start);
}

cudaError_t __wrap_cudaMemcpyAsync(void *To, const void *From, size_t Bytes,
                                   cudaMemcpyKind Kind, cudaStream_t Stream) {
  return enqueue(!*ThePlan.Kernel, Stream, [&] {
    return __real_cudaMemcpyAsync(To, From, Bytes, Kind, Stream);
  });
}

cudaError_t __wrap_cudaMemsetAsync(void *To, int Value, size_t Bytes,
                                   cudaStream_t Stream) {
  return enqueue(!*ThePlan.Kernel, Stream, [&] {
    return __real_cudaMemsetAsync(To, Value, Bytes, Stream);
  });
}

cudaError_t __wrap_cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                                    void **Arguments, size_t SharedBytes,
                                    cudaStream_t Stream) {
  return examine({keyOf(Kernel), Grid, Block, SharedBytes, Arguments}, Stream,
                 [&](dim3 Own) {
                   return __real_cudaLaunchKernel(Kernel, Own, Block, Arguments,
                                                  SharedBytes, Stream);
                 });
}

// These get no trial, since their blocks may wait for each other.
cudaError_t __wrap_cudaLaunchCooperativeKernel(const void *Kernel, dim3 Grid,
                                               dim3 Block, void **Arguments,
                                               size_t SharedBytes,
                                               cudaStream_t Stream) {
  noteLaunch(keyOf(Kernel));
  return __real_cudaLaunchCooperativeKernel(Kernel, Grid, Block, Arguments,
                                            SharedBytes, Stream);
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                       const void *Kernel, void **Arguments) {
  noteLaunch(keyOf(Kernel));
  return __real_cudaLaunchKernelExC(Config, Kernel, Arguments);
}

#if CUDA_VERSION >= 13000
cudaError_t __wrap___cudaLaunchKernel(CUkernel Kernel, dim3 Grid, dim3 Block,
                                      void **Arguments, size_t SharedBytes,
                                      cudaStream_t Stream) {
  const char *Key = "";
  if (*ThePlan.Kernel)
    cuKernelGetName(&Key, Kernel);
  return examine({Key, Grid, Block, SharedBytes, Arguments}, Stream,
                 [&](dim3 Own) {
                   return __real___cudaLaunchKernel(
                       Kernel, Own, Block, Arguments, SharedBytes, Stream);
                 });
}
#endif

void __wrap___cudaRegisterVar(void **Module, char *StandIn, char *Address,
                              const char *Name, int IsExtern, size_t Bytes,
                              int IsConstant, int IsGlobal) {
  variables()[Name] = StandIn;
  __real___cudaRegisterVar(Module, StandIn, Address, Name, IsExtern, Bytes,
                           IsConstant, IsGlobal);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
