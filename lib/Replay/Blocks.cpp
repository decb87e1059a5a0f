// The way through a function. Only the slice that bears on the fault has to be
// right: a branch on poison is steered towards the fault, and a long loop that
// is off the route is cut short, with what it writes poisoned.

#include "Replay/Run.h"

#include "llvm/ADT/BitVector.h"

namespace culint::replaying {
namespace {

/// For a loop that is off the route, at first and once half the steps are gone.
constexpr int64_t MaxLoopSteps = 40000, MaxLateLoopSteps = 200;
constexpr unsigned MaxGuessedIterations = 3, MaxDepth = 300;

class FunctionRun {
public:
  FunctionRun(Run &R, Activation &F)
      : R(R), F(F), Code(F.code()), Flow(R.Code.flowOf(Code)) {
    if (!F.Route.empty())
      findLeadingBlocks();
  }

  Concrete run() {
    for (BlockId Id = 0; R.State == Run::Status::Running;) {
      const Block &B = Code.Blocks[Id];
      R.Steps += 1 + B.End - B.Begin;
      for (F.At = B.Begin; F.At != B.End && R.State == Run::Status::Running;
           ++F.At)
        F.Registers[F.At] = execute(R, F, Code.Instructions[F.At]);
      if (Code.returnsFrom(B))
        return result(B);
      Id = enter(successorOf(B));
      bool IsLost =
          F.Depth == 0 && !F.Route.empty() && Id != NoBlock && !Leading[Id];
      if (R.State == Run::Status::Running &&
          (Id == NoBlock || IsLost || R.Steps > MaxSteps))
        R.State = Run::Status::Ended;
    }
    return {};
  }

private:
  struct OpenLoop {
    const Loop *Of;
    int64_t FirstStep;
    /// Where its current iteration's writes start in Run::Writes.
    size_t FirstWrite;
    unsigned Guesses = 0;
    /// Those that have ended, and the loop's locals before the first.
    Wide Iterations = 0;
    SmallVector<Concrete, 2> First;
  };

  void findLeadingBlocks() {
    Leading.resize(Code.Blocks.size());
    RouteBlock = llvm::partition_point(Code.Blocks,
                                       [&](const Block &B) {
                                         return B.End <= F.Route.front().At;
                                       }) -
                 Code.Blocks.begin();
    Leading.set(RouteBlock);
    for (bool Changed = true; std::exchange(Changed, false);)
      for (BlockId Id = Code.Blocks.size(); Id-- != 0;)
        if (!Leading[Id] &&
            llvm::any_of(Code.Blocks[Id].Next, [&](BlockId Next) {
              return Next != NoBlock && Leading[Next];
            }))
          Changed = Leading[Id] = true;
  }

  Concrete result(const Block &B) const {
    Concrete Returned = F[Code.Instructions[B.End - 1].A];
    return F.HasGuessed && Returned.K == Concrete::Kind::Integer && !F.Model &&
                   llvm::count_if(Code.Blocks,
                                  [&](const Block &Each) {
                                    return Code.returnsFrom(Each);
                                  }) > 1
               ? Concrete()
               : Returned;
  }

  bool isOnRoute(const Loop &L) const {
    return !F.Route.empty() && L.contains(RouteBlock);
  }

  unsigned guess(const Block &B) {
    F.HasGuessed = true;
    R.Barriers.reset();
    auto [First, Second] = B.Next;
    if (!F.Route.empty() && Leading[First] != Leading[Second])
      return Leading[First] &&
                     (Open.empty() || Open.back().Of->contains(Second) ||
                      ++Open.back().Guesses <= MaxGuessedIterations)
                 ? 0
                 : 1;
    if (!Open.empty()) {
      OpenLoop &Inner = Open.back();
      if (bool Stays = Inner.Of->contains(First);
          Stays != Inner.Of->contains(Second)) {
        if (isOnRoute(*Inner.Of) && ++Inner.Guesses <= MaxGuessedIterations)
          return Stays ? 0 : 1;
        poison(Inner);
        return Stays ? 1 : 0;
      }
      // Within a loop both sides lead to the fault, but only one does so now.
      if (isOnRoute(*Inner.Of) && First <= RouteBlock && Second > RouteBlock)
        return 0;
      if (isOnRoute(*Inner.Of) && First < Second && Second <= RouteBlock)
        return 1;
    }
    for (unsigned Way : {0, 1})
      if (llvm::is_contained(R.Request.Ways, &B.Next[Way]))
        return Way;
    return Flow.givesUp(B, 0) ? 1 : Flow.givesUp(B, 1) ? 0 : R.PreferredWay;
  }

  BlockId successorOf(const Block &B) {
    if (B.Next[1] == NoBlock || B.MayThrow)
      return B.Next[0];
    Concrete Condition = F[B.Condition];
    return B.Next[Condition.K == Concrete::Kind::Poison
                      ? guess(B)
                      : Condition.asInteger() == 0];
  }

  /// The iterations that are left would write much as the last one did.
  void poison(const OpenLoop &Cut) {
    for (const Loop::Carried &Each : Cut.Of->Locals)
      F.Locals[Each.Local] = {};
    for (auto [Object, At, Bits] :
         llvm::drop_begin(R.Writes, std::min(Cut.FirstWrite, R.Writes.size())))
      if (Object->read(At, Bits).K == Concrete::Kind::Pointer)
        continue;
      else if (Object->In == Memory::HostStack ||
               Object->In == Memory::DeviceStack || Object->Cells.size() < 32)
        Object->write(At, Bits, {});
      else
        Object->poisonNumbers();
  }

  BlockId exitOf(const Loop &L) const {
    BlockId Exit = NoBlock;
    for (BlockId Id = L.Head; Id <= L.Last; ++Id)
      for (BlockId Next : Code.Blocks[Id].Next)
        if (Next > L.Last)
          Exit = std::min(Exit, Next);
    return Exit;
  }

  /// After a loop's first iteration: takes each variable that advances to
  /// iteration \p Target.
  void skipAhead(OpenLoop &Own, Wide Target) {
    SmallVector<Concrete, 2> Ahead;
    for (auto [Each, First] : llvm::zip_equal(Own.Of->Locals, Own.First)) {
      Concrete &Now = Ahead.emplace_back(F.Locals[Each.Local]);
      if (!Each.Advances || Each.Type.isFloat() || Now.K != First.K ||
          Now.Target != First.Target || Now.K == Concrete::Kind::Input)
        Now = {};
      else
        Now.Number = First.Number + (Now.Number - First.Number) * Target;
    }
    poison(Own);
    for (auto [Each, Now] : llvm::zip_equal(Own.Of->Locals, Ahead))
      F.Locals[Each.Local] = Now;
    Own.Iterations = Target;
  }

  /// Whether a loop on the route is past the iteration that the witness names.
  bool followWitness(OpenLoop &Own) {
    constexpr Wide Margin = 4;
    auto Target = R.Request.Iterations.find(&Code.Blocks[Own.Of->Head]);
    if (Target == R.Request.Iterations.end())
      return false;
    if (++Own.Iterations == 1 && Target->second > 4 * Margin)
      skipAhead(Own, Target->second - 1);
    // The walk may have unrolled some before it began to count.
    return Own.Iterations > Target->second + 8 * Margin;
  }

  /// The witness says what a loop that parses options leaves.
  void leave(const Loop &L) {
    for (const Loop::Carried &Each : L.Locals)
      if (auto Given = R.Request.Inputs.find(keyOfCarried(F.Key, L, Each));
          Given != R.Request.Inputs.end())
        F.Locals[Each.Local] = Concrete::integer(Given->second);
  }

  /// Where the run goes on, which is \p Next unless a loop is cut short.
  BlockId enter(BlockId Next) {
    while (!Open.empty() && !Open.back().Of->contains(Next))
      leave(*Open.pop_back_val().Of);
    const Loop *L = Next == NoBlock ? nullptr : Flow.Loops.headedBy(Next);
    if (!L)
      return Next;
    if (Open.empty() || Open.back().Of != L) {
      Open.push_back({L, R.Steps, R.Writes.size()});
      for (const Loop::Carried &Each : L->Locals)
        Open.back().First.push_back(F.Locals[Each.Local]);
      return Next;
    }
    OpenLoop &Own = Open.back();
    if (isOnRoute(*L)
            ? !followWitness(Own)
            : R.Steps - Own.FirstStep <
                  (R.Steps < MaxSteps / 2 ? MaxLoopSteps : MaxLateLoopSteps)) {
      Own.FirstWrite = R.Writes.size();
      return Next;
    }
    poison(Own);
    R.Barriers.reset();
    return enter(exitOf(*L));
  }

  Run &R;
  Activation &F;
  const Body &Code;
  const ControlFlow &Flow;
  /// The blocks from which the route can be reached, and the one that it is in.
  llvm::BitVector Leading;
  BlockId RouteBlock = NoBlock;
  SmallVector<OpenLoop, 4> Open;
};

} // namespace

Concrete runFunction(Run &R, Activation F) {
  if (F.Depth > MaxDepth)
    return {};
  F.Registers.resize(F.code().Instructions.size());
  F.Locals.resize(F.code().LocalCount);
  R.Steps += F.Registers.size() / 8;
  return FunctionRun(R, F).run();
}

} // namespace culint::replaying
