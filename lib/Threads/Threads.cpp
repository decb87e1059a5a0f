#include "Threads/Threads.h"

#include "Threads/BlockRun.h"

#include <map>

namespace culint {

/// Of one kernel, that are run.
static constexpr size_t MostLaunches = 8;
/// The members of an argument that lie past this are left unknown.
static constexpr uint32_t LongestArgument = 256;
/// For the kernels of a library, in each program but the first that uses it.
static constexpr int64_t StepsOnBorrowedKernels = 200000;
static constexpr size_t MostBytesOfTerms = 32 << 20;

static std::optional<KernelLaunch::Part>
describe(TermPool &Terms, const Value &V, const Launch &Run) {
  if (std::optional<int64_t> Known = V.asInteger())
    return KernelLaunch::Part{.Number = *Known};
  for (auto [Axis, Size] : llvm::enumerate(Run.Block))
    if (V.term() && Size.term() &&
        Terms.withoutWraps(V.Number) == Terms.withoutWraps(Size.Number))
      return KernelLaunch::Part{.SameAsAxis = Axis};
  if (!V.is(Value::Kind::Address) || V.Target->IsInspected ||
      V.Target->In < Memory::Pinned || V.Target->In > Memory::Device)
    return std::nullopt;
  const Step *First = V.origin();
  if (!First || First->K != Step::Kind::Allocated)
    return std::nullopt;
  Polynomial Offset(V.Number);
  uint32_t Stride = 0;
  for (const Polynomial::Addend &Each : Offset.Addends)
    Stride = std::gcd(Stride, static_cast<uint32_t>(magnitude(Each.Factor)));
  auto Constant = static_cast<int64_t>(Offset.Constant);
  return KernelLaunch::Part{
      .Number = Stride != 0 ? llvm::mod(Constant, int64_t{Stride}) : Constant,
      .Stride = Stride,
      .Allocator = First->Subject,
      .Allocated = First->Where};
}

static std::vector<KernelLaunch::Part> describeArguments(FlowPoint &At,
                                                         const Launch &Run) {
  TermPool &Terms = At.solver().Terms;
  std::vector<KernelLaunch::Part> Parts;
  auto Add = [&](const Value &V, size_t Index, uint32_t Offset, uint32_t Size) {
    std::optional<KernelLaunch::Part> Known = describe(Terms, V, Run);
    if (Known) {
      std::tie(Known->Parameter, Known->Offset, Known->Size) =
          std::tuple(Index, Offset, Size);
      Parts.push_back(*Known);
    }
    return Known.has_value();
  };
  for (auto [Index, Each] : llvm::enumerate(Run.Arguments)) {
    if (Each.Written.ObjectSize == 0)
      Add(Each.V, Index, 0, 0);
    if (!Each.V.is(Value::Kind::Address))
      continue;
    uint32_t End = std::min(Each.Written.ObjectSize, LongestArgument);
    for (uint32_t Offset = 0, Size = 0; Offset < End; Offset += Size) {
      Value Member = Each.V;
      Member.Number = Terms.add(Member.Number, Offset);
      for (Size = sizeof(void *);; Size /= 2)
        if ((Offset % Size == 0 && Offset + Size <= End &&
             Add(At.peek(Member, Size), Index, Offset, Size)) ||
            Size == 1)
          break;
    }
  }
  return Parts;
}

void ThreadAnalysis::onLaunch(FlowPoint &At, const Launch &Run) {
  if (!Run.Kernel || !Run.Kernel.S->isKernel() || Run.Kernel.S->IsLibrary)
    return;
  auto Size = [](const Value &V) {
    return std::clamp<int64_t>(V.asInteger().value_or(0), 0, INT32_MAX);
  };
  KernelLaunch Seen{.Kernel = Run.Kernel,
                    .Where = Run.Where,
                    .SharedBytes = Size(Run.SharedBytes),
                    .Arguments = describeArguments(At, Run)};
  llvm::transform(Run.Grid, Seen.Grid.begin(), Size);
  llvm::transform(Run.Block, Seen.Block.begin(), Size);
  At.onceSettled([this, Seen = std::move(Seen)]() mutable {
    // Which allocation an address is in makes no difference.
    auto IsAlike = [](KernelLaunch::Part A, const KernelLaunch::Part &B) {
      A.Allocated = B.Allocated;
      return A == B;
    };
    SmallVector<size_t, 2> &Earlier = ByKernel[Seen.Kernel.S];
    if (Earlier.size() == MostLaunches || llvm::any_of(Earlier, [&](size_t I) {
          const KernelLaunch &Old = Launches[I];
          return Old.Grid == Seen.Grid && Old.Block == Seen.Block &&
                 std::ranges::equal(Old.Arguments, Seen.Arguments, IsAlike);
        }))
      return;
    Earlier.push_back(Launches.size());
    Launches.push_back(std::move(Seen));
  });
}

/// The shapes to try, the likeliest first. One that is known is the only one.
static SmallVector<BlockShape, 8> shapesFor(const KernelLaunch &Run,
                                            const KernelCode &Code) {
  BlockShape Known;
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    Known[Axis] = std::min<int64_t>(Run.Block[Axis], MostThreadsInBlock + 1);
  for (unsigned Axis : {1, 2})
    if (Known[Axis] == 0)
      Known[Axis] = !Code.UsesAxis[Axis] ? 1 : Axis == 2 ? 2 : 0;
  unsigned Bound = Run.Kernel.S->MostThreads;
  SmallVector<BlockShape, 8> Shapes;
  for (unsigned Threads : {Bound, 256U, 128U, 64U, 32U, 512U, 1024U, 16U, 8U}) {
    if (Threads == 0 || (Bound != 0 && Threads > Bound))
      continue;
    // Rows of one warp are the most common, and then squares.
    unsigned Side = 1U << llvm::Log2_32(Threads) / 2;
    for (unsigned Row : {std::min(WarpSize, Threads), Side}) {
      auto [X, Y, Z] = Known;
      X = X != 0 ? X : Y != 0 ? Threads / (Y * Z) : Row;
      // More than a warp along x would be a guess too many.
      if (Known[0] == 0 && Code.UsesAxis[1])
        X = std::min(X, WarpSize);
      Y = Y != 0 ? Y : Threads / (X * Z);
      if (unsigned Count = X * Y * Z;
          Count != 0 && Count <= MostThreadsInBlock &&
          !llvm::is_contained(Shapes, BlockShape{X, Y, Z}))
        Shapes.push_back({X, Y, Z});
    }
  }
  return Shapes;
}

std::vector<Shortfall>
ThreadAnalysis::run(const Program &P, const Portion &New,
                    ArrayRef<ThreadObserver *> Observers) {
  DenseSet<const Module *> Own = New.allModules();
  P.forEachDeviceSymbol([&](const Reached &R) {
    if (R.S->isKernel() && !R.S->IsLibrary && Own.contains(R.In) &&
        R.In->find(R.S->Key, Side::Device) == R.S &&
        ByKernel.try_emplace(R.S).second)
      Launches.push_back({.Kernel = {R.In, R.S}});
  });

  KernelLibrary Library(P);
  std::map<BlockShape, ThreadTerms> Terms;
  int64_t SpentOnBorrowed = 0;
  std::vector<Shortfall> Shortfalls;
  for (const KernelLaunch &Run : Launches) {
    bool IsBorrowed = !Own.contains(Run.Kernel.In);
    if (Run.Kernel.S->Code.empty() ||
        (IsBorrowed && SpentOnBorrowed > StepsOnBorrowedKernels))
      continue;
    const KernelCode &Code = Library.codeOf(Run.Kernel);
    bool IsTrial = false;
    for (unsigned Axis = 0; Axis != 3; ++Axis)
      IsTrial |= Run.Block[Axis] == 0 && (Axis == 0 || Code.UsesAxis[Axis]);
    size_t Bytes = 0;
    for (const auto &[Shape, Each] : Terms)
      Bytes += Each.bytes();
    if (Bytes > MostBytesOfTerms)
      Terms.clear();
    for (const BlockShape &Shape : shapesFor(Run, Code)) {
      BlockRun One(Library, Run, Terms.try_emplace(Shape, Shape).first->second,
                   IsTrial, Observers);
      bool Suits = One.run();
      SpentOnBorrowed += IsBorrowed ? One.steps() : 0;
      if (Suits && One.shortfall())
        Shortfalls.push_back(*One.shortfall());
      if (Suits || !IsTrial)
        break;
    }
  }
  return Shortfalls;
}

} // namespace culint
