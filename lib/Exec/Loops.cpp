// A loop is walked one iteration at a time while that is cheap and its test is
// decided. One more pass, with a counter that stands for any iteration, then
// covers all the rest.

#include "Exec/BlockWalker.h"
#include "Exec/OptionLoops.h"
#include "Exec/Widening.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {
namespace {

using Edges = BlockWalker::Edges;
using Pass = BlockWalker::Pass;

/// The iterations that are unrolled of a loop that counts, on each side, and of
/// one that halves or doubles; and the steps that one loop's may take.
constexpr Wide MaxHostTrips = 16, MaxDeviceTrips = 2, MaxOtherTrips = 32;
constexpr int64_t MaxUnrolledSteps = 50000, MaxUnrolledDeviceSteps = 10000;
/// A table of sizes or of pointers is often set up by a tiny loop on the host.
constexpr Wide MaxTinyTrips = 32;
constexpr int64_t MaxTinySteps = 100;

/// After these passes what still changes becomes unknown, which soon settles.
constexpr unsigned MaxPrecisePasses = 8, MaxPasses = 24;
/// From this Machine::Overrun on, a loop within another gets one pass. The
/// passes over a deep nest would else multiply. Much later, so does any loop.
constexpr int64_t MaxOverrun = 2;

class LoopWalk {
public:
  LoopWalk(BlockWalker &Walker, const Loop &L)
      : Walker(Walker), M(Walker.M), L(L), Start(Widening::now(M)) {}

  Edges run(PathState Head) && {
    if (!isOnDevice())
      Options.emplace(M, L, Head);
    std::optional<PathState> Before;
    if (needsFirstIteration(Head) && !unroll(Before, Head))
      return std::move(Done);
    summarise(Before, std::move(Head));
    if (Options)
      Options->leave(Done);
    return std::move(Done);
  }

private:
  bool isOnDevice() const { return Walker.F.On == Side::Device; }
  /// Whether its variables only ever advance.
  bool counts() const {
    return L.Locals.empty() ||
           llvm::any_of(L.Locals, [](const Loop::Carried &Each) {
             return Each.Advances;
           });
  }

  /// The first variable that the first block reads and that \p Fits.
  const Loop::Carried *
  tested(function_ref<bool(const Loop::Carried &)> Fits) const {
    const Body &Code = Walker.F.code();
    const Block &Head = Code.Blocks[L.Head];
    for (const Instruction &I :
         ArrayRef(Code.Instructions).slice(Head.Begin, Head.End - Head.Begin))
      for (const Loop::Carried &Each : L.Locals)
        if (I.Op == Opcode::GetLocal && I.Number == Each.Local && Fits(Each))
          return &Each;
    return nullptr;
  }

  /// The fixed step of the variable that the first block tests, if it has one.
  std::optional<int64_t> testedStep() const {
    const Loop::Carried *Found = tested(
        [](const Loop::Carried &Each) { return Each.Step.value_or(0) != 0; });
    return Found ? Found->Step : std::nullopt;
  }

  bool testsFirst() const {
    const Block &Head = Walker.F.code().Blocks[L.Head];
    return Head.Next[1] != NoBlock && L.Head != L.Last &&
           L.contains(Head.Next[0]) != L.contains(Head.Next[1]);
  }

  /// On the host the first iteration often differs, as when it reads the input
  /// and the others read the one before. In a kernel it is walked only to learn
  /// steps that the code does not show.
  bool needsFirstIteration(const PathState &Head) {
    if (M.Overrun != 0)
      return false;
    if (!isOnDevice() || !testsFirst() || !testedStep() ||
        llvm::any_of(L.Locals, [](const Loop::Carried &Each) {
          return Each.Advances && !Each.Step;
        }))
      return true;
    Journal::Mark Mark = M.Log.mark();
    Pass Test{.Of = &L};
    Walker.run(Test, {L.Head, Head}, /*StopsAfterOne=*/true);
    M.Log.rollBack(Mark);
    return Test.Gap && *Test.Gap <= MaxDeviceTrips * std::abs(*testedStep());
  }

  /// Returns false if the loop has ended.
  bool unroll(std::optional<PathState> &Before, PathState &Head) {
    int64_t FirstStep = M.Steps;
    std::optional<Wide> LastGap;
    for (Wide Trips = 1;; ++Trips) {
      Start = Widening::now(M);
      Pass P{.Of = &L};
      Walker.run(P, {L.Head, Head});
      for (BlockWalker::Edge &Exit : P.Exits)
        Walker.add(Done, std::move(Exit));
      if (!P.Back)
        return false;
      Before = std::exchange(Head, std::move(*P.Back));
      if (!P.Gap || M.Overrun != 0 || (LastGap && *P.Gap >= *LastGap))
        return true;
      Wide Step =
          LastGap ? *LastGap - *P.Gap : std::abs(testedStep().value_or(0));
      bool IsLinear = Step != 0 && (testedStep() || counts());
      Wide All = IsLinear ? Trips - 1 + ceilDivide(*P.Gap, Step) : Trips + 1;
      bool IsTiny = M.Steps - FirstStep <= MaxTinySteps * Trips;
      if (All > (!IsLinear      ? MaxOtherTrips
                 : isOnDevice() ? MaxDeviceTrips
                 : IsTiny       ? MaxTinyTrips
                                : MaxHostTrips) ||
          (All > Trips &&
           (M.Steps - FirstStep) * All / Trips >
               (isOnDevice() ? MaxUnrolledDeviceSteps : MaxUnrolledSteps)))
        return true;
      LastGap = P.Gap;
    }
  }

  /// Walks the iteration at \p Head by itself, if none follows it.
  bool walkIfLast(const PathState &Head) {
    Journal::Mark Mark = M.Log.mark();
    Pass P{.Of = &L};
    Walker.run(P, {L.Head, Head});
    if (P.Back) {
      M.Log.rollBack(Mark);
      return false;
    }
    for (BlockWalker::Edge &Exit : P.Exits)
      Walker.add(Done, std::move(Exit));
    return true;
  }

  void summarise(const std::optional<PathState> &Before, PathState Head) {
    PathState Entry = Head;
    // A number that is shifted runs out of bits.
    const Loop::Carried *Shifted =
        testsFirst() && !testedStep()
            ? tested([](const Loop::Carried &Each) { return Each.Scaling; })
            : nullptr;
    Wide Max = !Shifted ? INT32_MAX
                        : (Shifted->Type.Bits - (Shifted->Shift > 0 ? 2 : 0)) /
                              std::abs(Shifted->Shift);
    const Term *Counter =
        M.Terms.variable({.K = FreeVariable::Kind::Iteration,
                          .Why = {Reason::Loop, {}, M.Stack.here()},
                          .LoopHead = &Walker.F.code().Blocks[L.Head]},
                         {0, std::max<Wide>(Max, 1)});
    Widening Any(M, L, Start, Counter);
    if (Before)
      Any.extrapolate(*Before, Head);
    else
      Any.extrapolate(Head);
    if (Shifted)
      Any.extrapolateShifts(Entry, Head);
    Head.Path =
        *M.Solver.assume(Head.Path, {.Holds = M.Terms.One,
                                     .K = Assumption::Kind::Given,
                                     .IsOnDevice = M.Regions.isInKernel(),
                                     .Introduces = Counter});
    llvm::SaveAndRestore Open(M.OpenSummaries, M.OpenSummaries + 1);
    for (unsigned Passes = 1;; ++Passes) {
      Journal::Mark Mark = M.Log.mark();
      Widening::Moment Begun = Widening::now(M);
      if (M.Traced)
        Any.noteFirstValues(Entry, Head);
      Pass P{.Of = &L, .Counter = Counter};
      record(M, {.K = ThreadEvent::Kind::LoopBegin,
                 .Counter = Counter,
                 .Path = Head.Path});
      bool IsAbandoned = false;
      Walker.run(P, {L.Head, Head});
      if (Passes == 1 && P.Stays && endsOnlyAtOnce(P.Stays, Counter) &&
          M.Solver.decide(Entry.Path,
                          M.Terms.substitute(P.Stays, Counter, M.Terms.Zero)) ==
              false) {
        M.Log.rollBack(Mark);
        if (walkIfLast(Entry))
          return;
        continue;
      }
      PathState Tried = Head;
      if (P.Back && Any.widen(Head, *P.Back, Begun,
                              Passes * (1 + M.Overrun) >= MaxPrecisePasses)) {
        if (Passes < MaxPasses &&
            M.Overrun < MaxOverrun * (M.OpenSummaries == 1 ? 8 : 1)) {
          M.Log.rollBack(Mark);
          continue;
        }
        // What the pass has shown holds only for its first iteration.
        IsAbandoned = Counter->Variable->MayEndEarly = true;
        for (BlockWalker::Edge &Exit : P.Exits)
          Any.abandon(Exit.State, Tried, *P.Back);
      }
      record(M, {.K = ThreadEvent::Kind::LoopEnd,
                 .IsAbandoned = IsAbandoned,
                 .Counter = Counter,
                 .Path = P.Back ? P.Back->Path : nullptr});
      if (Options && P.Back)
        Options->noteIteration(Tried, *P.Back);
      constrain(P, Head.Path, Before.has_value());
      if (P.Back && !Shifted && Walker.F.Under)
        noteEnd(P, Head.Path);
      return leave(P, Entry, Any);
    }
  }

  /// Whether \p T is the same in each iteration, but for the counter.
  bool isSteady(const Term *T, const Term *Counter) const {
    return !findVariable(T, [&](const Term &V) {
      return &V != Counter && V.Id > Start.LastTerm &&
             (V.Variable->K != FreeVariable::Kind::Input);
    });
  }

  /// Whether \p T moves with \p Counter by a step that is no datum, which might
  /// be zero.
  bool advancesWith(const Term *T, const Term *Counter) {
    return llvm::any_of(
        Polynomial(M.Terms.withoutWraps(T)).Addends,
        [&](const Polynomial::Addend &Each) {
          return !Each.Monomial->has(FreeVariable::Kind::Data) &&
                 llvm::is_contained(factorsOf(Each.Monomial), Counter);
        });
  }

  /// A reproducer must not run a kernel whose loop may go on for ever.
  void noteEnd(const Pass &P, PathCondition AtHead) {
    bool IsCounted = false, Polls = false;
    for (const Assumption *Each :
         assumptionsOf(P.Back->Path, lengthOf(AtHead))) {
      const Term *Stays = Each->Holds;
      // A bound that is read again from memory is still an integer.
      IsCounted |= Stays->is(Term::Kind::Within) &&
                   mentions(Stays, P.Counter) && !Stays->limits().isPoint() &&
                   !Stays->varies(Polled) &&
                   !findVariable(Stays,
                                 [&](const Term &V) {
                                   Reason Why = V.Variable->Why.Is;
                                   return !isSteady(&V, P.Counter) &&
                                          Why != Reason::Data &&
                                          Why != Reason::OtherThread;
                                 }) &&
                   advancesWith(Stays->Operands[0], P.Counter);
      Polls |= Stays->varies(Polled);
    }
    if (IsCounted)
      return;
    for (bool *Flag :
         {&Walker.F.Under->MayNotEnd, Polls ? &M.MayWait : nullptr})
      if (Flag && !std::exchange(*Flag, true))
        M.Log.onRollback([Flag] { *Flag = false; });
  }

  /// Says what it takes for the loop to come to an iteration.
  void constrain(const Pass &P, PathCondition AtHead, bool HasFirst) {
    const FreeVariable &Counter = *P.Counter->Variable;
    const Term *IsFirst = M.Terms.equal(P.Counter, M.Terms.Zero);
    if (!P.Back) {
      Counter.Constraint = IsFirst;
      return;
    }
    SmallVector<const Term *> Truths;
    for (const Assumption *Each : assumptionsOf(P.Back->Path, lengthOf(AtHead)))
      if (Each->K == Assumption::Kind::Given)
        continue;
      else if (isSteady(Each->Holds, P.Counter))
        Truths.push_back(Each->Holds);
      else
        Counter.MayEndEarly |=
            Each->K == Assumption::Kind::Branch || P.Exits.size() > 1;
    // A test at the top says as much of the iteration before as of its own.
    if (P.ExitCount == 1 && P.LeavesAtHead && P.Stays &&
        P.Stays->is(Term::Kind::Within) && !endsOnlyAtOnce(P.Stays, P.Counter))
      return;
    const Term *Earlier = M.Terms.substitute(M.Terms.all(Truths), P.Counter,
                                             M.Terms.add(P.Counter, -1));
    Counter.Constraint = HasFirst ? Earlier : M.Terms.either(IsFirst, Earlier);
    for (const Term *Each : Truths)
      if (const Term *Last = lastIteration(Each, P.Counter))
        Counter.Constraint =
            M.Terms.all({Counter.Constraint,
                         M.Terms.either(M.Terms.less(Last, M.Terms.Zero),
                                        M.Terms.lessOrEqual(P.Counter, Last))});
      else if (endsOnlyAtOnce(Each, P.Counter))
        Counter.Constraint = M.Terms.all(
            {Counter.Constraint,
             M.Terms.either(
                 IsFirst, M.Terms.substitute(Each, P.Counter, M.Terms.Zero))});
  }

  /// Whether \p Stays moves away from its limit, and so can fail only at first.
  /// `i != n` takes that form where `n` can be no more than the first `i`.
  bool endsOnlyAtOnce(const Term *Stays, const Term *Counter) {
    if (!Stays->is(Term::Kind::Within))
      return false;
    Bounds Limits = Stays->limits();
    return llvm::any_of(
        Polynomial(M.Terms.withoutWraps(Stays->Operands[0])).Addends,
        [&](const Polynomial::Addend &Each) {
          return Each.Monomial == Counter &&
                 (Each.Factor > 0 ? Limits.Max >= Bounds::Infinity
                                  : Limits.Min <= -Bounds::Infinity);
        });
  }

  /// The one iteration in which \p Stays, such as `++steps != 8`, is false;
  /// null if it is of another form. It holds again after that, but the loop has
  /// ended.
  const Term *lastIteration(const Term *Stays, const Term *Counter) {
    const Term *Ends = M.Terms.negate(Stays);
    if (!Ends->is(Term::Kind::Within) || !Ends->limits().isPoint())
      return nullptr;
    const Term *Gap = M.Terms.add(M.Terms.withoutWraps(Ends->Operands[0]),
                                  -Ends->limits().Min);
    const Term *AtFirst = M.Terms.substitute(Gap, Counter, M.Terms.Zero);
    const Term *Step =
        M.Terms.divideExactly(M.Terms.subtract(AtFirst, Gap), Counter);
    return Step && Step->isConstant() && Step != M.Terms.Zero
               ? M.Terms.divideExactly(AtFirst, Step)
               : nullptr;
  }

  /// The iterations of \p P's kind, if its only way out is a test such as
  /// `i < n`.
  const Term *tripsOf(const Pass &P, PathCondition Path) {
    if (P.ExitCount != 1 || !P.LeavesAtHead || !P.Stays ||
        !P.Stays->is(Term::Kind::Within) || !isSteady(P.Stays, P.Counter))
      return nullptr;
    Bounds Limits = P.Stays->limits();
    bool HasMax = Limits.Max < Bounds::Infinity;
    if (HasMax == (Limits.Min > -Bounds::Infinity))
      return nullptr;
    // It stays while Room - Step * Counter is not negative.
    const Term *Slack =
        M.Terms.add(M.Terms.constant(HasMax ? Limits.Max : -Limits.Min),
                    P.Stays->Operands[0], HasMax ? -1 : 1);
    const Term *Room = M.Terms.substitute(Slack, P.Counter, M.Terms.Zero);
    const Term *Step =
        M.Terms.divideExactly(M.Terms.subtract(Room, Slack), P.Counter);
    if (!Step || !Step->isConstant() || Step->Number <= 0)
      return nullptr;
    const Term *Trips =
        M.Terms.apply(BinaryOperator::Divide, M.Terms.add(Room, Step), Step);
    return M.Solver.boundsOf(Path, Trips).Min >= 0
               ? Trips
               : M.Terms.apply(BinaryOperator::Maximum, Trips, M.Terms.Zero);
  }

  /// Past the loop its counter can no longer be chosen, and the loop has been
  /// left by one of its exits.
  void leave(Pass &P, const PathState &Entry, Widening &Any) {
    const Term *Trips = tripsOf(P, Entry.Path);
    const Term *Which = M.Terms.unknown(
        P.Counter->Variable->Why, {0, std::max<Wide>(P.Exits.size(), 1) - 1});
    for (auto [Index, Exit] : llvm::enumerate(P.Exits)) {
      PathState &State = Exit.State;
      if (Trips)
        Any.close(State, Entry, Trips);
      State.Extra = M.Env.leaveLoop(
          State.Extra, P.Back && P.LeavesAtHead ? P.Back->Extra : nullptr,
          P.Counter, Trips);
      SmallVector<const Assumption *, 8> Inside =
          assumptionsOf(State.Path, lengthOf(Entry.Path));
      // The earliest block is the way on, and the others leave early.
      Assumption Left{.Holds = M.Terms.equal(Which, M.Terms.constant(Index)),
                      .K = Index + 1 == P.Exits.size()
                               ? Assumption::Kind::Check
                               : Assumption::Kind::Branch,
                      .IsOnDevice = M.Regions.isInKernel(),
                      .MayGuard = false};
      State.Path = *M.Solver.assume(Entry.Path, Left);
      Left.K = Assumption::Kind::Given;
      for (const Assumption *Each : llvm::reverse(Inside))
        if (Left.Holds = Each->Holds; !Trips && Inside.size() <= 4)
          State.Path = M.Solver.assume(State.Path, Left).value_or(State.Path);
      Walker.add(Done, std::move(Exit));
    }
  }

  BlockWalker &Walker;
  Machine &M;
  const Loop &L;
  /// Of the last iteration that was walked by itself.
  Widening::Moment Start;
  std::optional<OptionLoop> Options;
  Edges Done;
};

} // namespace

Edges runLoop(BlockWalker &Walker, const Loop &L, PathState Entry) {
  return LoopWalk(Walker, L).run(std::move(Entry));
}

} // namespace culint
