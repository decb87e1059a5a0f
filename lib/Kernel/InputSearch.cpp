#include "Kernel/InputSearch.h"

#include "Exec/ValuePool.h"
#include "Kernel/Grid.h"

#include <set>

namespace culint {

using Kind = Term::Kind;
using VariableKind = FreeVariable::Kind;
using Result = FoundInputs::Kind;

/// A multiple of every usual size of a block or a tile, that still fits along
/// each axis of a grid.
static constexpr Wide RoundSize = 61440, SmallSize = 4;
/// Any grid covers a size that is less than this.
static constexpr Wide SeveralBlocks = 4096;

bool mayTestSize(const Term *Holds) {
  if (Holds->is(Kind::Within) && Holds->hasOpaque())
    for (Wide End : {Holds->limits().Min, Holds->limits().Max})
      if (magnitude(End) > (Holds->limits().isPoint() ? 0 : 2) &&
          magnitude(End) < Bounds::Infinity)
        return true;
  return Holds->is(Kind::Variable) ? !Holds->Variable->Arguments.empty()
                                   : llvm::any_of(Holds->Operands, mayTestSize);
}

/// A comparison with a number that is written out, as in `kind == 2`, is no
/// test of a size that comes from elsewhere.
static bool mayGuardSize(const Assumption &Branch) {
  if (!Branch.ComparesWithLiteral)
    return mayTestSize(Branch.Holds);
  return findVariable(Branch.Holds, [](const Term &V) {
    return !V.Variable->Arguments.empty();
  });
}

/// Whether \p T has \p Datum only under a mask, as in `x & 63`.
static bool isMasked(const Term *T, const Term *Datum) {
  if ((T->is(BinaryOperator::Remainder) || T->is(BinaryOperator::And)) &&
      (T->Operands[0]->isConstant() || T->Operands[1]->isConstant()))
    return T->Range.Min >= 0 && T->Range.Max < UINT16_MAX;
  return T != Datum && llvm::all_of(T->Operands, [&](const Term *Each) {
           return isMasked(Each, Datum);
         });
}

/// Whether \p T has \p Input other than as what is taken away, as `begin` is in
/// `end - begin`.
static bool growsWith(const Term *T, const Term *Input) {
  return llvm::any_of(
      Polynomial(T).Addends, [&](const Polynomial::Addend &Each) {
        return Each.Factor > 0 && mentions(Each.Monomial, Input);
      });
}

bool dependsOn(const Term *T, const Term *Input) {
  return findVariable(T, [&](const Term &V) {
    return &V == Input ||
           llvm::any_of(V.Variable->Arguments, [&](const Term *Given) {
             return mentions(Given, Input);
           });
  });
}

/// Whether \p T asks if \p Input is above or below something, as of a size.
static bool isOrdered(const Term *T, const Term *Input) {
  if (T->is(Kind::Within) && T->Operands[0] == Input)
    return !T->limits().isPoint();
  return llvm::any_of(T->Operands,
                      [&](const Term *Each) { return isOrdered(Each, Input); });
}

/// A division in \p T that rounds an input up to a constant; none if there is
/// none.
static std::optional<Division> findChunks(TermPool &Terms, const Term *T) {
  if (T->is(BinaryOperator::Divide))
    if (std::optional<Division> Found = asDivision(Terms, T);
        Found && Found->RoundsUp && Found->Share->isConstant() &&
        Found->Size->is(Kind::Variable))
      return Found;
  for (const Term *Each : T->Operands)
    if (std::optional<Division> Found = findChunks(Terms, Each))
      return Found;
  return std::nullopt;
}

namespace {

class InputSearch {
public:
  InputSearch(TermPool &Terms, const SizeFault &Fault)
      : Terms(Terms), Fault(Fault) {
    Reached.addPath(Fault.Path);
    Launched.Chosen = Reached.Chosen;
    collectVariables(Fault.Holds, Bearing);
    for (const Assumption *Each : assumptionsOf(Fault.Path)) {
      if (Each->IsOnDevice || Each->Holds->has(VariableKind::Iteration))
        collectVariables(Each->Holds, Bearing);
      if (!Each->Holds->has(VariableKind::Iteration) &&
          (!Each->IsOnDevice || Each->K == Assumption::Kind::Given))
        Launched.add(Each->Holds);
      // Of a grid that is not known, only the first thread is sure to run.
      if (Each->Introduces && Each->Holds->hasOpaque() &&
          !hasDefaults(Each->Holds))
        Reached.Chosen[Each->Introduces] = Bounds::exactly(0);
    }
    llvm::erase_if(Bearing, [](const Term *V) {
      return V->Variable->K != VariableKind::Input;
    });
    // The ranges of a device's properties have many a GPU that was never made.
    for (const Term *V : Bearing)
      if (V->Variable->Usual && !V->IsOpenEnded)
        Reached.Chosen[V] = Bounds::exactly(*V->Variable->Usual);
    Datum = findVariable(Fault.Holds, [](const Term &V) {
      return V.Variable->K == VariableKind::Data;
    });
    if (Datum && isMasked(Fault.Holds, Datum))
      Reached.Chosen[Datum] = Datum->Range.meet({0, INT32_MAX});
    else
      Datum = nullptr;
  }

  FoundInputs run() {
    const Term *Opaque = findVariable(Fault.Holds, [&](const Term &V) {
      return V.Variable->K != VariableKind::Input &&
             !Reached.Chosen.contains(&V);
    });
    if (!Opaque || hasDefaults(Fault.Holds))
      if (Solution Found = withOwnValues())
        return accept(Result::OwnValues, std::move(Found.Values));
    if (Opaque)
      return {Result::Unknown, Opaque->Variable->Why};

    Query Any = faulty();
    Any.chooseInputs();
    for (const Term *Size : sizesIn(Fault.Extent))
      if (Any.Chosen.contains(Size))
        Any.Chosen[Size].Min =
            std::clamp<Wide>(1, Any.Chosen[Size].Min, Any.Chosen[Size].Max);
    Solution Least = solve(Any);
    if (!Least)
      return {Least.K == Solution::Kind::Impossible && !isNarrowed()
                  ? Result::Safe
                  : Result::Unknown,
              {Reason::Undecided}};
    if (Fault.NeedsOwnValues)
      return {Result::Unknown, {Reason::LargeInput}};
    Result How = blame(Any.Chosen, Least.Values);
    return How == Result::Unknown ? FoundInputs{How, {Reason::LargeInput}}
                                  : accept(How, std::move(Least.Values));
  }

private:
  static bool hasDefaults(const Term *T) {
    return findVariable(
        T, [](const Term &V) { return V.Variable->Usual.has_value(); });
  }

  /// Whether some threads or iterations have been left out of the search.
  bool isNarrowed() const {
    return llvm::any_of(Reached.Chosen, [](const auto &Each) {
      return Each.second != Each.first->Range;
    });
  }

  Query faulty() const {
    Query Q = Reached;
    Q.Required.push_back(Fault.Holds);
    return Q;
  }

  Solution withOwnValues() const {
    Query Q = faulty();
    Q.chooseInputs();
    Q.Chosen.removeIf([&](const auto &Each) {
      return llvm::is_contained(Bearing, Each.first);
    });
    Q.useDefaults();
    // An input that no default takes the place of leaves no own values.
    Box Defaults = Q.Chosen;
    for (auto &[V, Range] : Defaults)
      Range.Max = Range.Min;
    for (const Term *Each :
         llvm::concat<const Term *const>(Fault.Grid, ArrayRef(Fault.Extent)))
      if (!evaluate(Each, Defaults).isPoint())
        return {};
    return solve(Q);
  }

  /// Says whether the code means to handle inputs like those of \p Least.
  Result blame(const Box &Allowed, const Box &Least) {
    SmallVector<const Term *> Modes;
    bool HasOtherMode = false;
    for (const auto &[V, Range] : Allowed) {
      const FreeVariable &Is = *V->Variable;
      if (Is.IsImplied)
        Reached.Chosen[V] = Range;
      if (Is.K != VariableKind::Input || Is.IsImplied)
        continue;
      bool Bears = llvm::is_contained(Bearing, V);
      if (Bears && !sizesIn(V).empty() &&
          (Range.Min == 1 || mentions(Fault.Offset, V) ||
           mentions(Fault.Extent, V) || isOrdered(Fault.Holds, V))) {
        Sizes.push_back(
            {V, Fault.OddSize ? SeveralBlocks : SmallSize, RoundSize});
        continue;
      }
      Reached.Chosen[V] = Bears ? Least.rangeOf(V) : Range;
      if (Bears && !Is.Usual)
        Modes.push_back(V);
      else if (!Is.Usual)
        HasOtherMode |= picksBranch(V);
    }
    // Two flags may be related by a promise of the caller's.
    if (Modes.size() + HasOtherMode > 1 || needsLargeBuffer())
      return Result::Unknown;
    if (!llvm::all_of(Sizes, [&](TrialSize &Each) {
          return chooseLarge(Each) || isFixed(Each, Least);
        }))
      return Result::Unknown;
    if (mayLieInImpliedDimension())
      return Result::Unknown;
    reachLaterIterations();
    if (failsForAny(Sizes))
      return Modes.empty() ? Result::AnySizes : Result::SomeInputs;
    for (const Division &Each : roundedUp()) {
      // A vector's width may still be taken to divide it.
      Wide Share = evaluate(Each.Share, Least).Min,
           Odd = std::min<Wide>(8, Share / 2);
      SmallVector<TrialSize> Trial = Sizes;
      for (TrialSize &Size : Trial)
        if (Odd != 0 && growsWith(Each.Size, Size.Variable))
          Size = {Size.Variable, Size.Small / Share * Share + Odd,
                  Size.Large + Odd};
      if (Odd != 0 && Each.Share->isConstant() && !sizesIn(Each.Size).empty() &&
          failsForAny(Trial))
        return Result::SomeInputs;
    }
    return failsForWholeChunks() ? Result::SomeInputs : Result::Unknown;
  }

  /// A kernel that takes a size in chunks surely expects one that fills them.
  bool failsForWholeChunks() {
    std::optional<Division> Chunks = findChunks(Terms, Fault.Offset);
    if (!Chunks)
      return false;
    SmallVector<TrialSize> Trial = Sizes;
    Wide Share = Chunks->Share->Number;
    for (TrialSize &Size : Trial)
      if (Size.Variable == Chunks->Size)
        Size = {Size.Variable, Share, ceilDivide(Size.Large, Share) * Share};
    return failsForAny(Trial);
  }

  /// The code may take only powers of two, or none above some limit.
  bool chooseLarge(TrialSize &Size) const {
    Query Q = Reached;
    for (Wide Large :
         std::array<Wide, 6>{RoundSize, 65536, 4096, 1024, 256, 64}) {
      Size.Large = std::min(Large, Size.Variable->Range.Max);
      Q.Chosen[Size.Variable] = Bounds::exactly(Size.Large);
      if (solve(Q).K != Solution::Kind::Impossible)
        return true;
    }
    return false;
  }

  /// A check such as `points.size(1) == 3` leaves a size one value, which is
  /// then both its small and its large one.
  bool isFixed(TrialSize &Size, const Box &Least) const {
    Wide Own = Least.rangeOf(Size.Variable).Min;
    Size.Small = Size.Large = Own;
    return llvm::all_of(
        std::array{Bounds{1, Own - 1}, Bounds{Own + 1, INT32_MAX}},
        [&](Bounds Others) {
          Query Q = Launched;
          Q.Chosen[Size.Variable] = Others;
          Q.chooseInputs();
          return Others.isEmpty() || solve(Q).K == Solution::Kind::Impossible;
        });
  }

  /// A loop's first iteration is checked apart, and small sizes have no other.
  /// For the rest, a size is small if it is the least that comes to them.
  void reachLaterIterations() {
    // A loop of the host's that takes a size in chunks shows that one above a
    // chunk is expected.
    if (!Fault.Holds->has(VariableKind::Iteration) &&
        llvm::none_of(assumptionsOf(Fault.Path), [](const Assumption *Each) {
          return !Each->IsOnDevice && Each->Holds->has(VariableKind::Iteration);
        }))
      return;
    Query Q = Reached;
    Q.Chosen = {};
    for (const TrialSize &Each : Sizes)
      Q.Chosen[Each.Variable] = {std::min(Each.Small, Each.Large), Each.Large};
    for (const auto &Each : Reached.Chosen)
      Q.Chosen.insert(Each);
    if (Solution Least = solve(Q))
      for (TrialSize &Each : Sizes)
        Each.Small =
            ceilDivide(Least.Values[Each.Variable].Min, SmallSize) * SmallSize;
  }

  bool picksBranch(const Term *Input) const {
    return llvm::any_of(assumptionsOf(Fault.Path), [&](const Assumption *Each) {
      return Each->K == Assumption::Kind::Branch &&
             mentions(Each->Holds, Input);
    });
  }

  /// Whether the access, its launch or its loops go by \p Size.
  bool isHeeded(const Term *Size) const {
    return mentions(Fault.Offset, Size) ||
           llvm::any_of(assumptionsOf(Fault.Path), [&](const Assumption *Each) {
             return (Each->IsOnDevice ||
                     Each->Holds->has(VariableKind::Iteration)) &&
                    mentions(Each->Holds, Size);
           });
  }

  /// A tensor may have a dimension that the code never asks for, as the 3 of
  /// `points[3 * i + 2]`. So an overrun counts only if it is too short for
  /// that.
  bool mayLieInImpliedDimension() const {
    if (!findVariable(Fault.Extent, [&](const Term &V) {
          return V.Variable->IsImplied && !isHeeded(&V);
        }))
      return false;
    Query Q = Reached;
    for (const TrialSize &Each : Sizes)
      if (mentions(Fault.Extent, Each.Variable))
        Q.Chosen[Each.Variable] =
            Bounds::exactly(std::min(Each.Large, SeveralBlocks));
    Q.chooseInputs();
    if (!solve(Q))
      return true;
    Q.Required.push_back(Terms.withoutWraps(Terms.less(
        Terms.scale(Fault.Extent, 3), Terms.scale(Fault.Offset, 2))));
    Q.chooseInputs();
    return solve(Q).K != Solution::Kind::Impossible;
  }

  /// Whether a size only says how large the buffer is, and nothing that uses it
  /// goes by that size.
  bool needsLargeBuffer() const {
    SmallVector<const Term *, 4> Own = sizesIn(Fault.Extent);
    return !Own.empty() &&
           llvm::none_of(Own, [&](const Term *Size) { return isHeeded(Size); });
  }

  bool failsForAny(ArrayRef<TrialSize> Trial) {
    const Term *Holds = Terms.withoutWraps(Fault.Holds);
    if (!solveForAnySizes(Reached, Holds, Trial, Launched))
      return false;
    // What is not in the extent may be an offset that is meant to be 0, or a
    // stride that is meant to be 1.
    for (const TrialSize &Each : Trial)
      for (Wide Value : {0, 1}) {
        if (mentions(Fault.Extent, Each.Variable) ||
            !mentions(Fault.Offset, Each.Variable))
          continue;
        Query Small = Reached;
        Small.Chosen[Each.Variable] = Bounds::exactly(Value);
        Small.chooseInputs();
        if (solve(Small).K == Solution::Kind::Impossible)
          continue;
        SmallVector<TrialSize> Fixed(Trial);
        Fixed[&Each - Trial.data()] = {Each.Variable, Value, Value};
        if (!solveForAnySizes(Reached, Holds, Fixed, Launched) &&
            (Value == 1 || isOffset(Each.Variable)))
          return false;
      }
    return true;
  }

  bool isOffset(const Term *Size) const {
    return llvm::any_of(Polynomial(Terms.withoutWraps(Fault.Offset)).Addends,
                        [&](const Polynomial::Addend &Each) {
                          return mentions(Each.Monomial, Size) &&
                                 !Each.Monomial->has(
                                     VariableKind::Coordinate) &&
                                 !Each.Monomial->has(VariableKind::Iteration);
                        });
  }

  SmallVector<Division> roundedUp() const {
    SmallVector<Division> All;
    if (Fault.OddSize)
      All.push_back({Fault.OddSize, Fault.OddShare, true});
    for (const Term *Blocks : Fault.Grid)
      if (std::optional<Division> Found = asDivision(Terms, Blocks);
          Found && Found->RoundsUp)
        All.push_back(*Found);
    return All;
  }

  /// `if (slot[blockIdx.y] < 0) return;` leaves out unused blocks. It cannot be
  /// there for a block of which only the later threads overrun.
  bool onlySkipsBlocks(const Assumption &Guard, Box Values) const {
    const Term *Holds = Guard.Holds;
    if (!Guard.IsOnDevice || !Guard.ComparesWithLiteral ||
        !Holds->is(Kind::Within) || Holds->limits().isPoint() ||
        Guard.K != Assumption::Kind::Check ||
        Holds->has(VariableKind::Unknown) ||
        Holds->varies(~unsigned{ByBlock}) ||
        !Guard.Test->is(BinaryOperator::Less) || Guard.IsTrueSide ||
        Holds->limits().Min != 0)
      return false;
    for (auto &[V, Range] : Values)
      if (V->varies(ByThread))
        Range = Bounds::exactly(0);
    return evaluate(Fault.Holds, Values).Max == 0;
  }

  /// The first branch that \p Values do not decide, and that may be a guard.
  const Assumption *findGuard(const Box &Values) const {
    for (const Assumption *Each : assumptionsOf(Fault.Path)) {
      const Term *Holds = Each->Holds;
      if (Each->K == Assumption::Kind::Given ||
          evaluate(Holds, Values).Min != 0 ||
          (Each->K == Assumption::Kind::Check && !Each->MayGuard &&
           Each->IsOnDevice) ||
          onlySkipsBlocks(*Each, Values))
        continue;
      // A check that ends the program cannot make known sizes fit.
      if (Each->IsOnDevice || (Each->MayGuard && mayGuardSize(*Each)) ||
          Holds->has(VariableKind::Iteration) ||
          llvm::any_of(Bearing, [&](const Term *V) {
            return !V->Variable->Usual && dependsOn(Holds, V);
          }))
        return Each;
    }
    return nullptr;
  }

  FoundInputs accept(Result How, Box Values) const {
    if (const Assumption *Guard = findGuard(Values))
      return {Result::Unknown, Guard->Holds->hasOpaque() ? causeOf(Guard->Holds)
                                                         : Cause{Reason::Loop}};
    FoundInputs Found{How, {}, std::move(Values)};
    for (const auto &Each : Found.Values)
      if (llvm::is_contained(Bearing, Each.first) || picksBranch(Each.first))
        Found.Deciding.insert(Each);
    if (Datum)
      Found.Datum = Found.Values[Datum].Min;
    return Found;
  }

  TermPool &Terms;
  const SizeFault &Fault;
  /// That a thread comes to the place, and that the host's checks let it start.
  Query Reached, Launched;
  /// The inputs in the fault, in the launch, and in the loops around it.
  SmallVector<const Term *> Bearing;
  SmallVector<TrialSize> Sizes;
  const Term *Datum = nullptr;
};

} // namespace

/// Adds a value for each side of each test of \p Variable in \p T. Returns
/// false if it is also computed with.
static bool findCases(const Term *T, const Term *Variable,
                      std::set<Wide> &Into) {
  if (!T->is(Kind::Within) || T->Operands[0] != Variable)
    return T != Variable && llvm::all_of(T->Operands, [&](const Term *Each) {
             return findCases(Each, Variable, Into);
           });
  auto [Min, Max] = T->limits();
  for (Wide Each : {Min - 1, Min, Max, Max + 1})
    if (Variable->Range.contains(Each))
      Into.insert(Each);
  return true;
}

FoundInputs findInputs(PathSolver &Solver, const SizeFault &Fault) {
  constexpr size_t MaxCases = 4;
  TermPool &Terms = Solver.Terms;
  FoundInputs Whole = InputSearch(Terms, Fault).run();
  // An unknown may only choose between grids, as the kind of GPU often does. A
  // fault with each of those is one whatever its value.
  const Term *Chooser = nullptr;
  std::set<Wide> Cases;
  for (const Term *Blocks : Fault.Grid)
    Chooser = Chooser ? Chooser : findVariable(Blocks, [&](const Term &V) {
      Cases.clear();
      return V.hasOpaque() && findCases(Blocks, &V, Cases) &&
             Cases.size() <= MaxCases;
    });
  if (Whole.K != Result::Unknown || !Chooser)
    return Whole;
  std::optional<FoundInputs> First;
  for (Wide Case : Cases) {
    const Term *By = Terms.constant(Case);
    std::optional<PathCondition> Path =
        Solver.substitute(Fault.Path, Chooser, By);
    if (!Path)
      continue;
    SizeFault Own = Fault;
    Own.Path = *Path;
    for (const Term **Each :
         {&Own.Holds, &Own.Offset, &Own.Extent, &Own.OddSize, &Own.OddShare})
      *Each = *Each ? Terms.substitute(*Each, Chooser, By) : nullptr;
    for (const Term *&Blocks : Own.Grid)
      Blocks = Terms.substitute(Blocks, Chooser, By);
    FoundInputs Found = InputSearch(Terms, Own).run();
    if (!Found.isFaulty())
      return Whole;
    Found.Values[Chooser] = Bounds::exactly(Case);
    if (!First || Found.K > First->K)
      First = std::move(Found);
  }
  return First.value_or(Whole);
}

} // namespace culint
