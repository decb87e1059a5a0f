#include "Symbolic/PathCondition.h"

namespace culint {

using Kind = Term::Kind;

/// How far into a term the bounds of its parts are looked up.
static constexpr unsigned MaxBoundsDepth = 4;
/// How many of the latest assumptions are looked at. Else the cases of a
/// `switch` would each cost as much as all before.
static constexpr unsigned MaxLookBack = 400;
/// How many of the latest disjunctions a new assumption is tried against.
static constexpr unsigned MaxChoices = 6;
/// Paths that have been apart for more branches than this lose what they knew.
static constexpr size_t MaxJoinedLength = 24;

SmallVector<const Assumption *, 8> assumptionsOf(PathCondition Path,
                                                 uint32_t Skipped) {
  SmallVector<const Assumption *, 8> All;
  for (; lengthOf(Path) > Skipped; Path = Path->Previous)
    All.push_back(Path);
  return All;
}

PathCondition commonPrefix(PathCondition A, PathCondition B) {
  while (A != B)
    if (lengthOf(A) > lengthOf(B))
      A = A->Previous;
    else
      B = B->Previous;
  return A;
}

static bool isChoice(const Term *Truth) {
  return Truth->is(Kind::Not) && Truth->Operands[0]->is(Kind::All);
}

static bool mayMention(PathCondition Path, const Term *T) {
  return Path && Path->LastId >= T->Id && (Path->Mask & T->Mask) != 0;
}

Bounds PathSolver::lookUp(PathCondition Path, const Term *Base, Bounds Known) {
  SmallVector<Bounds, 4> Holes;
  for (unsigned Left = MaxLookBack; Left != 0 && mayMention(Path, Base);
       --Left, Path = Path->Previous) {
    ++Terms.Effort;
    const Term *Holds = Path->Holds;
    if (Holds->Mask != Base->Mask)
      continue;
    bool IsHole = Holds->is(Kind::Not);
    Holds = IsHole ? Holds->Operands[0] : Holds;
    if (!Holds->is(Kind::Within) || Holds->Operands[0] != Base)
      continue;
    if (IsHole)
      Holes.push_back(Holds->limits());
    else
      Known = Known.meet(Holds->limits());
  }
  for (const Bounds &Hole : llvm::reverse(Holes))
    if (Hole.contains(Known.Min))
      Known.Min = Hole.Max + 1;
    else if (Hole.contains(Known.Max))
      Known.Max = Hole.Min - 1;
  return Known;
}

Bounds PathSolver::boundsOf(PathCondition Path, const Term *T, unsigned Depth) {
  if (!Path || (Path->Mask & T->Mask) == 0 || Depth > MaxBoundsDepth)
    return T->Range;
  if (T->isTruth()) {
    std::optional<bool> Holds = Depth < 2 ? decide(Path, T) : std::nullopt;
    return Holds ? Bounds::exactly(*Holds) : T->Range;
  }
  Terms.Effort += 8;
  auto [Base, Factor, Offset] = Terms.linearise(T);
  Bounds Known = lookUp(Path, Base, combineBounds(*Base, [&](const Term *Part) {
                          return boundsOf(Path, Part, Depth + 1);
                        }));
  // On a path that no run takes, anything may be said.
  if (Known.isEmpty())
    return T->Range;
  return Base == T ? Known
                   : Known * Bounds::exactly(Factor) + Bounds::exactly(Offset);
}

std::optional<bool> PathSolver::decide(PathCondition Path, const Term *Truth) {
  if (Truth->isConstant())
    return Truth != Terms.Zero;
  if (!Path || (Path->Mask & Truth->Mask) == 0)
    return std::nullopt;
  if (Truth->is(Kind::Not)) {
    std::optional<bool> Inner = decide(Path, Truth->Operands[0]);
    return Inner ? std::optional(!*Inner) : std::nullopt;
  }
  for (PathCondition At = Path;
       mayMention(At, Truth) && At->Length + MaxLookBack > Path->Length;
       At = At->Previous)
    if (At->Holds == Truth ||
        (At->Holds->is(Kind::Not) && At->Holds->Operands[0] == Truth))
      return At->Holds == Truth;
  if (Truth->is(Kind::Within)) {
    Bounds Known = boundsOf(Path, Truth->Operands[0]);
    if (Truth->limits().contains(Known))
      return true;
    return Truth->limits().meet(Known).isEmpty() ? std::optional(false)
                                                 : std::nullopt;
  }
  bool AllHold = true;
  for (const Term *Each : Truth->Operands) {
    std::optional<bool> Holds = decide(Path, Each);
    if (Holds == false)
      return false;
    AllHold &= Holds.has_value();
  }
  return AllHold ? std::optional(true) : std::nullopt;
}

PathCondition PathSolver::append(PathCondition Path, Assumption New) {
  New.Previous = Path;
  New.PreviousChoice =
      !Path || isChoice(Path->Holds) ? Path : Path->PreviousChoice;
  New.Length = lengthOf(Path) + 1;
  New.LastId = Terms.lastId();
  New.Mask = (Path ? Path->Mask : 0) | New.Holds->Mask;
  return Terms.keep(New);
}

std::optional<PathCondition> PathSolver::assume(PathCondition Path,
                                                Assumption New) {
  const Term *Holds = New.Holds;
  if (std::optional<bool> Known = decide(Path, Holds)) {
    if (!*Known)
      return std::nullopt;
    return New.Introduces ? append(Path, New) : Path;
  }
  if (Holds->is(Kind::All)) {
    std::optional<PathCondition> Result = Path;
    for (const Term *Each : Holds->Operands) {
      New.Holds = Each;
      Result = Result ? assume(*Result, New) : Result;
    }
    return Result;
  }
  Path = append(Path, New);
  // With `a || b` known, `!a` gives `b`.
  PathCondition Choice = isChoice(Holds) ? Path : Path->PreviousChoice;
  for (unsigned Tried = 0; Choice && Tried != MaxChoices;
       ++Tried, Choice = Choice->PreviousChoice) {
    if ((Choice->Holds->Mask & Holds->Mask) == 0)
      continue;
    SmallVector<const Term *, 4> Open;
    for (const Term *Each : Choice->Holds->Operands[0]->Operands)
      if (decide(Path, Each) != true)
        Open.push_back(Each);
    if (Open.empty())
      return std::nullopt;
    if (Open.size() == 1 && !decide(Path, Open[0]).has_value())
      return assume(Path, {.Holds = Terms.negate(Open[0]),
                           .K = Assumption::Kind::Given,
                           .IsOnDevice = Choice->IsOnDevice});
  }
  return Path;
}

const Term *PathSolver::simplify(PathCondition Path, const Term *T) {
  return Terms.rewrite(T, [&](const Term *Part) -> const Term * {
    if (!Path || (Path->Mask & Part->Mask) == 0)
      return Part;
    if (Part->is(Kind::Select)) {
      std::optional<bool> Holds = decide(Path, Part->Operands[0]);
      return Holds ? simplify(Path, Part->Operands[*Holds ? 1 : 2]) : nullptr;
    }
    if (Part->is(Kind::Sum) || Part->is(Kind::Product))
      return nullptr;
    Bounds Known = boundsOf(Path, Part);
    return Known.isPoint() ? Terms.constant(Known.Min) : nullptr;
  });
}

std::optional<PathCondition> PathSolver::substitute(PathCondition Path,
                                                    const Term *Variable,
                                                    const Term *By) {
  SmallVector<const Assumption *, 8> All = assumptionsOf(Path);
  std::optional<PathCondition> Result(std::in_place);
  for (const Assumption *Each : llvm::reverse(All)) {
    Assumption New = *Each;
    New.Holds = Terms.substitute(New.Holds, Variable, By);
    Result = Result ? assume(*Result, New) : Result;
  }
  return Result;
}

namespace {

/// What one path has assumed since it parted from another.
struct Suffix {
  Suffix(TermPool &Terms, PathCondition Path, PathCondition Common) {
    if (lengthOf(Path) - lengthOf(Common) > MaxJoinedLength) {
      while (Path->Previous != Common)
        Path = Path->Previous;
      First = Path;
      return;
    }
    SmallVector<const Term *, 8> Truths, OfBranches;
    for (const Assumption *Each : assumptionsOf(Path, lengthOf(Common))) {
      First = Each;
      // What follows from the others, or held within a loop that has ended.
      if (Each->K == Assumption::Kind::Given)
        continue;
      Truths.push_back(Each->Holds);
      if (Each->K == Assumption::Kind::Branch)
        OfBranches.push_back(Each->Holds);
    }
    All = Terms.all(Truths);
    Branches = Truths.size() == OfBranches.size() ? All : Terms.all(OfBranches);
  }

  const Assumption *First = nullptr;
  /// Null if there are too many. The second leaves out the checks.
  const Term *All = nullptr, *Branches = nullptr;
};

} // namespace

PathSolver::Joined PathSolver::join(PathCondition First, PathCondition Second) {
  PathCondition Common = commonPrefix(First, Second);
  auto AnyTruth = [&] {
    return Terms.truthOf(Terms.unknown({Reason::Branch}, {0, 1}));
  };
  if (First == Common || Second == Common)
    return {Common, AnyTruth()};
  bool AreOpposite = First->Previous == Common && Second->Previous == Common &&
                     First->Holds == Terms.negate(Second->Holds);
  if (AreOpposite)
    return {Common, First->Holds};

  Suffix A(Terms, First, Common), B(Terms, Second, Common);
  const Term *IsFirst = A.First->Holds;
  if (IsFirst != Terms.negate(B.First->Holds))
    IsFirst = A.All && (!B.All || A.All->Size <= B.All->Size) ? A.All
              : B.All ? Terms.negate(B.All)
                      : Terms.One;
  if (IsFirst->isConstant())
    IsFirst = AnyTruth();

  Assumption Either = *A.First;
  uint32_t Before = Terms.lastId();
  Either.Holds = A.All && B.All ? Terms.either(A.All, B.All) : AnyTruth();
  Either.Introduces = nullptr;
  Either.IsTrueSide = false;
  // Where the paths are too many to list, they are most often all that parted.
  bool IsWhole = Either.Holds->Newest > Before ||
                 Terms.either(A.Branches, B.Branches) == Terms.One;
  Either.K = IsWhole ? Assumption::Kind::Check : Assumption::Kind::Branch;
  return {assume(Common, Either).value_or(Common), IsFirst};
}

/// A hash has large factors, and is meant to wrap.
static bool hasSmallFactors(const Term *T, unsigned Bits) {
  Wide Limit = Wide{1} << (Bits - 8);
  return !T->is(Kind::Sum) ||
         (magnitude(T->Number) < Limit * 64 &&
          llvm::all_of(ArrayRef(T->Factors, T->Operands.size()),
                       [&](int64_t Each) { return magnitude(Each) <= Limit; }));
}

const Term *PathSolver::fit(PathCondition Path, const Term *T, ScalarType Type,
                            bool IsSignedResult) {
  Bounds Holds = Bounds::of(Type);
  if (Holds.contains(T->Range))
    return T;
  auto IsTakenToFit = [&](const Term *Exact) {
    return Type.Bits >= 32 && Exact->IsOpenEnded &&
           (IsSignedResult || !Exact->hasOpaque()) &&
           hasSmallFactors(Exact, Type.Bits);
  };
  if (IsTakenToFit(T) && (IsSignedResult || T->Range.Min >= 0) &&
      (!Type.isSigned() || IsSignedResult))
    return T;
  const Term *Wrapped = Terms.wrap(T, Type);
  if (!Wrapped->is(Kind::Wrap) || Wrapped->Type != Type)
    return Wrapped;
  const Term *Exact = Wrapped->Operands[0];
  if (Type.isSigned() && IsTakenToFit(Exact))
    return Exact;
  Bounds Known = boundsOf(Path, Exact);
  return Holds.contains(Known) || (Known.Min >= 0 && IsTakenToFit(Exact))
             ? Exact
             : Wrapped;
}

const Term *PathSolver::compute(PathCondition Path, BinaryOperator Operator,
                                ScalarType Type, const Term *A, const Term *B) {
  if (A->isConstant() && B->isConstant()) {
    std::optional<Wide> Known =
        culint::compute(Operator, Type, A->Number, B->Number);
    return Known ? Terms.constant(*Known)
                 : Terms.unknown({Reason::Arithmetic}, Bounds::of(Type));
  }
  if (Type.isFloat())
    return Terms.applyToFloats(Operator, Type, A, B);
  // An unsigned `~255` masks as a negative one does.
  if (Operator == BinaryOperator::And && B->isConstant() &&
      B->Number > Type.max() / 2)
    B = Terms.constant(B->Number - Type.max() - 1 + Type.min());
  const Term *Exact = Terms.apply(Operator, A, B);
  if (isComparison(Operator))
    return Exact;
  return fit(Path, Exact, Type,
             Type.isSigned() && Operator != BinaryOperator::ShiftLeft);
}

} // namespace culint
