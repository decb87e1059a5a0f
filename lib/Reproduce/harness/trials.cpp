// Ways to run one launch again, which show faults that compute-sanitizer cannot
// see.

#include "internal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iterator>

namespace repro {
namespace {

/// The bytes that a trial may keep a copy of.
constexpr size_t MaxCopiedBytes = size_t{2} << 30;
/// The threads or blocks that it may run one by one.
constexpr size_t MaxSteps = 1 << 13;

constexpr char Varies[] = "two equal runs of the kernel give different results";

using Snapshot = std::vector<std::vector<char>>;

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

  /// Runs the first blocks of the launch, as many as \p Part has.
  void runTogether(const Launch &How, dim3 Part) {
    setOffsets({0, 0, 0, 0, 0, 0, 0, 0, 0, How.Grid.x - Part.x,
                How.Grid.y - Part.y, How.Grid.z - Part.z});
    start(Function, {"", Part, How.Block, How.SharedBytes, How.Arguments});
  }

  /// Threads that work together can only be parted by blocks.
  bool runsThreadsApart(const Launch &How, dim3 Part) const {
    return !Cooperates && count(Part) * count(How.Block) <= MaxSteps;
  }

  void runApart(const Launch &How, dim3 Part, bool Backwards) {
    bool ByThreads = runsThreadsApart(How, Part);
    dim3 Block = ByThreads ? How.Block : dim3();
    const unsigned Sizes[] = {Block.x, Block.y, Block.z,
                              Part.x,  Part.y,  Part.z};
    size_t Steps = count(Block) * count(Part);
    for (size_t Step = 0; Step != Steps; ++Step) {
      std::array<unsigned, 12> Own = {0,
                                      0,
                                      0,
                                      0,
                                      0,
                                      0,
                                      Block.x - 1,
                                      Block.y - 1,
                                      Block.z - 1,
                                      How.Grid.x - 1,
                                      How.Grid.y - 1,
                                      How.Grid.z - 1};
      size_t Rest = Backwards ? Steps - 1 - Step : Step;
      for (size_t Axis = 0; Axis != 6; Rest /= Sizes[Axis++])
        Own[Axis] = static_cast<unsigned>(Rest % Sizes[Axis]);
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
  // Atomic operations may rightly leave other buffers in any order, and so may
  // indices that are made up.
  const char *Only =
      (Kernel.HasAtomics || hasMadeUpData()) && ThePlan.Detail >= 0
          ? *static_cast<char **>(How.Arguments[ThePlan.Detail])
          : nullptr;
  if (Kernel.HasAtomics && !Only)
    return say("no trial", "the kernel's atomic operations may rightly give "
                           "other results in another order");
  Bench Own(All);
  auto Compare = [&](dim3 Part) {
    auto Apart = [&](bool Backwards) {
      return Own.after([&] { Kernel.runApart(How, Part, Backwards); });
    };
    Snapshot Forwards = Apart(false);
    if (!Own.difference(Forwards, Apart(false), Only).empty())
      return say("no trial", Varies);
    std::string Parts =
        Kernel.runsThreadsApart(How, Part) ? "threads" : "blocks";
    if (std::string At = Own.difference(
            Forwards, Own.after([&] { Kernel.runTogether(How, Part); }), Only);
        !At.empty())
      stop("shown", At + " differs when the " + Parts + " run one by one");
    if (std::string At = Own.difference(Forwards, Apart(true), Only);
        !At.empty())
      stop("shown", At + " differs with the order of the " + Parts);
  };
  // Most races are among neighbours, and few blocks can be run thread by
  // thread.
  dim3 Near(std::min(How.Grid.x, 2U), std::min(How.Grid.y, 2U),
            std::min(How.Grid.z, 2U));
  Compare(Near);
  if (count(Near) != count(How.Grid) && count(How.Grid) <= MaxSteps)
    Compare(How.Grid);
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
    return say("no trial", Varies);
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
    return say("no trial", Varies);
  // The first is harmless as an index, and the second is large as a float.
  for (unsigned Word : {1U, 0x43000000U})
    if (std::string At = Own.difference(Clean, With(Word)); !At.empty())
      stop("shown", At + " depends on what shared memory held before");
}

} // namespace

void makeTrial(const Launch &How, const std::function<cudaError_t(dim3)> &Run) {
  if (ThePlan.Does == Trial::None || ThePlan.Does >= Trial::Result)
    return;
  if (!Bench::canHold(buffers()))
    say("no trial", "the program's buffers are too large to keep a copy of");
  else if (ThePlan.Does == Trial::Orders)
    tryOrders(How);
  else if (ThePlan.Does == Trial::LargerGrid)
    tryLargerGrid(How, Run);
  else
    tryStaleShared(Run);
}

} // namespace repro
