// Stands between the project's code and the CUDA runtime, by the linker's
// --wrap. It keeps track of the buffers, and makes the driver's trial.
//
// culint-probe reads the lines that start with "shown:", "result:" and
// "cannot run:".

#include "reproduce.h"

#include <cuda.h>
#include <cxxabi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <string>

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
void __real___cudaRegisterVar(void **, char *, char *, const char *, int,
                              size_t, int, int);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace repro {
namespace {

/// The launches that get a trial, the bytes that one may keep a copy of, and
/// the threads or blocks that it may run one by one.
constexpr int MaxTrials = 3, MaxDelays = 40;
/// A benchmark may launch the kernel many thousand times, to no further end.
constexpr int MaxLaunches = 32;
constexpr size_t MaxCopiedBytes = size_t{1} << 30, MaxSteps = 1 << 16;

struct Buffer {
  char *Start;
  size_t Bytes;
};
using Snapshot = std::vector<std::vector<char>>;

// These are used before main and after it, and so are never destroyed.
std::vector<Buffer> &buffers() {
  static auto *All = new std::vector<Buffer>;
  return *All;
}
/// The host's stand-in for each device variable, by its mangled name.
std::map<std::string, const void *> &variables() {
  static auto *All = new std::map<std::string, const void *>;
  return *All;
}

[[noreturn]] void stop(const char *Label, const std::string &Text) {
  std::printf("\n%s: %s\n", Label, Text.c_str());
  std::fflush(stdout);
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

/// An edit may well change the kernel's parameters, so only its name counts.
bool isTheKernel(const std::string &Key) {
  std::string Own = ThePlan.Kernel;
  return !Own.empty() && (Key == Own || Key.find(std::to_string(Own.size()) +
                                                 Own) != std::string::npos);
}

unsigned mostShared() {
  int Most = 0;
  cudaDeviceGetAttribute(&Most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  return Most;
}

size_t count(dim3 Size) { return size_t{Size.x} * Size.y * Size.z; }

std::vector<char> read(const Buffer &From, size_t Offset, size_t Bytes) {
  std::vector<char> Copy(Bytes);
  cudaMemcpy(Copy.data(), From.Start + Offset, Bytes, cudaMemcpyDefault);
  return Copy;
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

/// A sum of floats may differ in its last digits with the order of its terms.
template <class Float>
bool areClose(const char *First, const char *Second, double Tolerance) {
  Float A, B;
  std::memcpy(&A, First, sizeof(A));
  std::memcpy(&B, Second, sizeof(B));
  return std::isnormal(A) && std::isnormal(B) &&
         std::abs(A - B) <= Tolerance * std::abs(A);
}

/// Runs launches from one state of some buffers, to which it goes back at the
/// end.
class Bench {
public:
  explicit Bench(std::vector<Buffer> Own)
      : All(std::move(Own)), Before(take()) {}
  Bench(const Bench &) = delete;
  ~Bench() { restore(); }

  Snapshot after(const std::function<void()> &Run) {
    restore();
    Run();
    return take();
  }

  /// Where \p A and \p B first differ, in the buffer that has \p Only unless
  /// that is null; empty if they do not.
  std::string difference(const Snapshot &A, const Snapshot &B,
                         const char *Only = nullptr) const {
    for (size_t Index = 0; Index != All.size(); ++Index) {
      auto [Start, Bytes] = All[Index];
      const char *First = A[Index].data(), *Second = B[Index].data();
      if (Only && (Only < Start || Only >= Start + Bytes))
        continue;
      for (size_t At = 0; At != Bytes; ++At) {
        size_t Word = At / 4 * 4, Pair = At / 8 * 8;
        if (First[At] != Second[At] &&
            !(Word + 4 <= Bytes &&
              areClose<float>(First + Word, Second + Word, 1e-3)) &&
            !(Pair + 8 <= Bytes &&
              areClose<double>(First + Pair, Second + Pair, 1e-9)))
          return "byte " + std::to_string(At) + " of a buffer of " +
                 std::to_string(Bytes);
      }
    }
    return "";
  }

  static bool canHold(const std::vector<Buffer> &All) {
    size_t Bytes = 0;
    for (const Buffer &Each : All)
      Bytes += Each.Bytes;
    return Bytes <= MaxCopiedBytes;
  }

private:
  Snapshot take() const {
    if (cudaError_t Status = cudaDeviceSynchronize())
      stop("the trial has failed", cudaGetErrorName(Status));
    Snapshot New;
    for (const Buffer &Each : All)
      New.push_back(read(Each, 0, Each.Bytes));
    return New;
  }

  void restore() {
    for (size_t Index = 0; Index != All.size(); ++Index)
      cudaMemcpy(All[Index].Start, Before[Index].data(), All[Index].Bytes,
                 cudaMemcpyDefault);
    cudaDeviceSynchronize();
  }

  std::vector<Buffer> All;
  Snapshot Before;
};

struct Launch {
  std::string Key;
  dim3 Grid, Block;
  size_t SharedBytes;
  void **Arguments;
};

void start(CUfunction Kernel, const Launch &How) {
  cuFuncSetAttribute(Kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                     static_cast<int>(How.SharedBytes));
  require(cuLaunchKernel(Kernel, How.Grid.x, How.Grid.y, How.Grid.z,
                         How.Block.x, How.Block.y, How.Block.z,
                         static_cast<unsigned>(How.SharedBytes), nullptr,
                         How.Arguments, nullptr),
          "the launch");
}

/// A copy of a kernel that adds offsets to its indices and sizes, so that one
/// thread or block can run by itself.
class SteppedKernel {
public:
  explicit SteppedKernel(const std::string &Key) {
    std::ifstream File("kernels.ptx");
    std::string Text, Entry, Wanted = demangled(Key);
    std::vector<std::string> Globals;
    bool IsInEntry = false;
    for (std::string Line; std::getline(File, Line);
         Text += withOffsets(Line) + "\n") {
      if (size_t At = Line.find(".entry "); At != std::string::npos) {
        std::string Name = Line.substr(At + 7, Line.find('(') - At - 7);
        IsInEntry = demangled(Name) == Wanted;
        Entry = IsInEntry ? Name : Entry;
      } else if (Line.rfind(".address_size", 0) == 0) {
        Line += "\n.const .align 4 .u32 repro_offsets[12];";
      } else if (Line.rfind(".global ", 0) == 0 ||
                 Line.rfind(".const ", 0) == 0 ||
                 Line.rfind(".visible .global ", 0) == 0 ||
                 Line.rfind(".visible .const ", 0) == 0) {
        std::string Front = Line.substr(0, Line.find_first_of("[=;"));
        Front.erase(Front.find_last_not_of(' ') + 1);
        Globals.push_back(Front.substr(Front.rfind(' ') + 1));
      }
      for (const char *Each :
           {"bar.", "barrier", ".shared", "shfl", "vote", "activemask",
            "match.", "redux", "mma", "%laneid", "call"})
        Cooperates |= IsInEntry && Line.find(Each) != std::string::npos;
      HasAtomics |= IsInEntry && Line.find("atom.") != std::string::npos;
      IsInEntry &= Line != "}";
    }
    CUmodule Module = nullptr;
    require(cuModuleLoadData(&Module, Text.c_str()), "loading kernels.ptx");
    require(cuModuleGetFunction(&Function, Module, Entry.c_str()),
            "finding the kernel");
    require(cuModuleGetGlobal(&Offsets, nullptr, Module, "repro_offsets"),
            "finding its offsets");
    for (const std::string &Name : Globals)
      adopt(Module, Name);
  }

  void runTogether(const Launch &How) {
    setOffsets({});
    start(Function, How);
  }

  /// Threads that work together can only be parted by blocks.
  bool runsThreadsApart(const Launch &How) const {
    return !Cooperates && count(How.Grid) * count(How.Block) <= MaxSteps;
  }

  void runApart(const Launch &How, bool Backwards) {
    bool ByThreads = runsThreadsApart(How);
    dim3 Block = ByThreads ? How.Block : dim3();
    const unsigned Sizes[] = {Block.x,    Block.y,    Block.z,
                              How.Grid.x, How.Grid.y, How.Grid.z};
    size_t Steps = count(Block) * count(How.Grid);
    for (size_t Step = 0; Step != Steps; ++Step) {
      std::array<unsigned, 12> Own = {};
      size_t Rest = Backwards ? Steps - 1 - Step : Step;
      for (size_t Axis = 0; Axis != 6; Rest /= Sizes[Axis++]) {
        Own[Axis] = static_cast<unsigned>(Rest % Sizes[Axis]);
        Own[Axis + 6] = Sizes[Axis] - 1;
      }
      setOffsets(Own);
      start(Function, {"", dim3(), ByThreads ? dim3() : How.Block,
                       How.SharedBytes, How.Arguments});
    }
  }

  std::vector<Buffer> Variables;
  bool HasAtomics = false;

private:
  static std::string withOffsets(const std::string &Line) {
    const char *Registers[] = {"%tid.", "%ctaid.", "%ntid.", "%nctaid."};
    size_t Move = Line.find("mov.u32");
    for (size_t Index = 0;
         Move != std::string::npos && Index != std::size(Registers); ++Index)
      if (size_t At = Line.find(Registers[Index]); At != std::string::npos) {
        size_t Axis = Line[At + std::strlen(Registers[Index])] - 'x';
        std::string To = Line.substr(Move + 7, Line.find(',', Move) - Move - 7);
        return Line +
               "\n{ .reg .u32 %offset; ld.const.u32 %offset, [repro_offsets+" +
               std::to_string(4 * (3 * Index + Axis)) + "]; add.u32 " + To +
               ", " + To + ", %offset; }";
      }
    return Line;
  }

  /// Gives its copy of a device variable the value that the program's own has.
  void adopt(CUmodule Module, const std::string &Name) {
    CUdeviceptr Start = 0;
    size_t Bytes = 0;
    if (cuModuleGetGlobal(&Start, &Bytes, Module, Name.c_str()) != CUDA_SUCCESS)
      return;
    Variables.push_back({fromBits<char *>(Start), Bytes});
    if (auto Own = variables().find(Name); Own != variables().end())
      cudaMemcpyFromSymbol(Variables.back().Start, Own->second, Bytes, 0,
                           cudaMemcpyDeviceToDevice);
  }

  void setOffsets(const std::array<unsigned, 12> &Own) {
    require(cuMemcpyHtoD(Offsets, Own.data(), sizeof(Own)),
            "a thread by itself");
  }

  CUfunction Function = nullptr;
  CUdeviceptr Offsets = 0;
  bool Cooperates = false;
};

void tryOrders(const Launch &How) {
  SteppedKernel Kernel(How.Key);
  std::vector<Buffer> All = buffers();
  All.insert(All.end(), Kernel.Variables.begin(), Kernel.Variables.end());
  // Atomic operations may rightly leave other buffers in any order.
  const char *Only = Kernel.HasAtomics && ThePlan.Detail >= 0
                         ? *static_cast<char **>(How.Arguments[ThePlan.Detail])
                         : nullptr;
  if ((Kernel.HasAtomics && !Only) || count(How.Grid) > MaxSteps)
    return;
  Bench Own(All);
  auto Apart = [&](bool Backwards) {
    return Own.after([&] { Kernel.runApart(How, Backwards); });
  };
  Snapshot Forwards = Apart(false);
  if (!Own.difference(Forwards, Apart(false), Only).empty())
    return;
  std::string Parts = Kernel.runsThreadsApart(How) ? "threads" : "blocks";
  if (std::string At = Own.difference(
          Forwards, Own.after([&] { Kernel.runTogether(How); }), Only);
      !At.empty())
    stop("shown", At + " differs when the " + Parts + " run one by one");
  if (std::string At = Own.difference(Forwards, Apart(true), Only); !At.empty())
    stop("shown", At + " differs with the order of the " + Parts);
}

void tryLargerGrid(const Launch &How,
                   const std::function<cudaError_t(dim3)> &Run) {
  Bench Own(buffers());
  auto With = [&](dim3 Grid) {
    return Own.after([&] {
      if (count(Grid) != 0)
        Run(Grid);
    });
  };
  dim3 Larger = How.Grid;
  ++(ThePlan.Detail == 0   ? Larger.x
     : ThePlan.Detail == 1 ? Larger.y
                           : Larger.z);
  Snapshot AsGiven = With(How.Grid);
  if (!Own.difference(AsGiven, With(How.Grid)).empty())
    return;
  if (std::string At = Own.difference(AsGiven, With(Larger)); !At.empty())
    stop("shown", At + " is only written by one more block");
}

/// Sets each word of its dynamic shared memory to its second argument.
constexpr char FillShared[] = R"(
.version 7.0
.target sm_50
.address_size 64
.extern .shared .align 4 .b8 all[];
.entry fill(.param .u32 bytes, .param .u32 value) {
  .reg .u32 %at, %end, %word, %start;
  .reg .pred %done;
  ld.param.u32 %end, [bytes];
  ld.param.u32 %word, [value];
  mov.u32 %start, all;
  add.u32 %end, %end, %start;
  mov.u32 %at, %tid.x;
  mad.lo.u32 %at, %at, 4, %start;
next:
  setp.ge.u32 %done, %at, %end;
  @%done ret;
  st.volatile.shared.u32 [%at], %word;
  add.u32 %at, %at, 1024;
  bra next;
})";

void tryStaleShared(const std::function<cudaError_t(dim3)> &Run) {
  CUmodule Module = nullptr;
  CUfunction Fill = nullptr;
  require(cuModuleLoadData(&Module, FillShared), "loading a kernel");
  require(cuModuleGetFunction(&Fill, Module, "fill"), "loading a kernel");
  Bench Own(buffers());
  auto With = [&](unsigned Word) {
    return Own.after([&] {
      unsigned Bytes = mostShared();
      void *Arguments[] = {&Bytes, &Word};
      start(Fill, {"", dim3(4096), dim3(256), Bytes, Arguments});
      cudaDeviceSynchronize();
      // A later block would get what an earlier one has left.
      Run(dim3());
    });
  };
  // The first launch of a kernel loads it, which may clear shared memory.
  With(0);
  Snapshot Clean = With(0);
  if (!Own.difference(Clean, With(0)).empty())
    return;
  // The first is harmless as an index, and the second is large as a float.
  for (unsigned Word : {1U, 0x43000000U})
    if (std::string At = Own.difference(Clean, With(Word)); !At.empty())
      stop("shown", At + " depends on what shared memory held before");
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
  if (IsTried && ThePlan.Does == Trial::Orders && Bench::canHold(buffers()))
    tryOrders(How);
  if (IsTried && ThePlan.Does == Trial::LargerGrid && Bench::canHold(buffers()))
    tryLargerGrid(How, Run);
  if (IsTried && ThePlan.Does == Trial::StaleShared &&
      Bench::canHold(buffers()))
    tryStaleShared(Run);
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

char *allocate(size_t Bytes, const void *Pattern, size_t PatternBytes) {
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
  const char *Key = "";
#if CUDA_VERSION >= 12030
  if (*ThePlan.Kernel)
    cudaFuncGetName(&Key, Kernel);
#endif
  return examine({Key, Grid, Block, SharedBytes, Arguments}, Stream,
                 [&](dim3 Own) {
                   return __real_cudaLaunchKernel(Kernel, Own, Block, Arguments,
                                                  SharedBytes, Stream);
                 });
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
