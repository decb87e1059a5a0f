#include "Kernel/Prover.h"
#include "IR/IR.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Term::Kind;
using VariableKind = FreeVariable::Kind;
using enum BinaryOperator;

static constexpr int MaxSteps = 400;
static constexpr size_t MaxFactsInUse = 16;

static bool variesInLaunch(const Term *T) {
  return T->has(VariableKind::Coordinate) || T->has(VariableKind::Iteration) ||
         T->has(VariableKind::Data);
}

Prover::Prover(PathSolver &Solver, PathCondition Path, const Term *Also,
               const Term *Extent)
    : Solver(Solver), Terms(Solver.Terms), Path(Path), Extent(Extent) {
  SmallVector<const Term *, 16> Truths;
  for (const Assumption *Each : assumptionsOf(Path))
    Truths.push_back(Each->Holds);
  std::ranges::reverse(Truths);
  if (Also)
    Truths.push_back(Also);
  for (const Term *Each : Truths)
    noteMultiple(Each);
  for (const Term *Each : Truths)
    addFacts(Each);
}

/// With `n % 256 == 0`, `n` is `256 * m`, and `(n + 255) / 256` is then `m`.
void Prover::noteMultiple(const Term *Truth) {
  if (!Truth->is(Kind::Within) || Truth->limits().Max != 0)
    return;
  const Term *Rest = Terms.withoutWraps(Truth->Operands[0]);
  if (!Rest->is(Remainder) || variesInLaunch(Rest) ||
      !Rest->Operands[1]->isConstant() || Rest->Operands[0]->is(Kind::Sum))
    return;
  const Term *Times = Terms.unknown({Reason::Arithmetic}, {0, INT32_MAX});
  Multiples.emplace_back(Rest->Operands[0],
                         Terms.multiply(Times, Rest->Operands[1]));
}

const Term *Prover::plain(const Term *T) {
  T = Terms.withoutWraps(T);
  for (auto [Number, Multiple] : Multiples)
    T = Terms.substitute(T, Number, Multiple);
  noteVariables(T);
  return T;
}

void Prover::noteVariables(const Term *T) {
  findVariable(T, [&](const Term &V) {
    if (Ranges.contains(&V))
      return false;
    Bounds Known = Solver.boundsOf(Path, &V);
    bool IsInput = V.Variable->K == VariableKind::Input;
    if (V.IsOpenEnded && Known.Max > 0 && (IsInput || mentions(Extent, &V)))
      Known.Min = std::max<Wide>(Known.Min, IsInput && mentions(Extent, &V));
    Ranges[&V] = Known;
    return false;
  });
}

void Prover::addFacts(const Term *Truth) {
  if (Truth->is(Kind::All))
    for (const Term *Each : Truth->Operands)
      addFacts(Each);
  if (!Truth->is(Kind::Within))
    return;
  Bounds Limits = Truth->limits();
  const Term *Base = plain(Truth->Operands[0]);
  if (Limits.Min > -Bounds::Infinity)
    Facts.push_back(Terms.add(Base, -Limits.Min));
  if (Limits.Max < Bounds::Infinity)
    Facts.push_back(Terms.subtract(Terms.constant(Limits.Max), Base));
  // `unsigned(i - 1) < n` also says that `i - 1` is not negative.
  for (auto [Monomial, Factor] : Polynomial(Truth->Operands[0]).Addends)
    if (Monomial->is(Kind::Wrap) && !Monomial->Type.isSigned() &&
        Monomial->Type.Bits >= 32 &&
        (Factor > 0 ? Limits.Max < Bounds::Infinity
                    : Limits.Min > -Bounds::Infinity))
      Facts.push_back(plain(Monomial));
}

bool Prover::isNotNegative(const Term *T) {
  StepsLeft = MaxSteps;
  return prove(plain(T));
}

/// What \p Atom is multiplied by in \p T; null if it is in no monomial.
static const Term *coefficientOf(TermPool &Terms, const Term *T,
                                 const Term *Atom) {
  if ((T->Mask & Atom->Mask) == 0)
    return nullptr;
  Polynomial With;
  for (const auto &[Monomial, Factor] : Polynomial(T).Addends)
    if (llvm::is_contained(factorsOf(Monomial), Atom))
      With.Addends.push_back({Monomial, Factor});
  return With.Addends.empty() ? nullptr
                              : Terms.divideExactly(Terms.sum(With), Atom);
}

/// The innermost: what a thread computes comes before what the host has, and a
/// later value before those that bound it.
static const Term *firstAtomOf(const Term *Goal) {
  auto Rank = [](const Term *T) { return std::pair(variesInLaunch(T), T->Id); };
  const Term *First = nullptr;
  for (const Polynomial::Addend &Each : Polynomial(Goal).Addends)
    for (const Term *Atom : factorsOf(Each.Monomial))
      First = !First || Rank(Atom) > Rank(First) ? Atom : First;
  return First;
}

bool Prover::prove(const Term *Goal) {
  Bounds Known = evaluate(Goal, Ranges);
  if (Known.Min >= 0 || Known.Max < 0 || --StepsLeft < 0 ||
      InUse.size() > MaxFactsInUse)
    return Known.Min >= 0;
  // On the integers, `4 * x + 3 >= 0` is `x >= 0`.
  if (auto [Base, Factor, Offset] = Terms.linearise(Goal);
      magnitude(Factor) > 1)
    Goal = Terms.add(Terms.constant(floorDivide(Offset, magnitude(Factor))),
                     Base, Factor < 0 ? -1 : 1);
  const Term *Atom = firstAtomOf(Goal);
  for (size_t Index = Facts.size(); Index-- != 0;)
    if (eliminate(Goal, Atom, Facts[Index]))
      return true;
  return llvm::any_of(
             definitionOf(Atom),
             [&](const Term *Fact) { return eliminate(Goal, Atom, Fact); }) ||
         proveByCases(Goal, Atom);
}

bool Prover::eliminate(const Term *Goal, const Term *Atom, const Term *Fact) {
  const Term *Theirs =
      StepsLeft > 0 ? coefficientOf(Terms, Fact, Atom) : nullptr;
  if (!Theirs || llvm::is_contained(InUse, Fact))
    return false;
  const Term *Own = coefficientOf(Terms, Goal, Atom);
  InUse.push_back(Fact);
  llvm::scope_exit Release([&] { InUse.pop_back(); });
  if (const Term *Times = Terms.divideExactly(Own, Theirs))
    return prove(Times) &&
           prove(Terms.subtract(Goal, Terms.multiply(Times, Fact)));
  // For a positive c, `goal >= 0` follows from `c * goal + c - 1 >= 0`.
  Wide Sign =
      Terms.linearise(Theirs).Factor < 0 || Theirs->Range.Max < 0 ? -1 : 1;
  Own = Terms.scale(Own, Sign);
  Theirs = Terms.scale(Theirs, Sign);
  return prove(Own) && prove(Terms.add(Theirs, -1)) &&
         prove(Terms.subtract(
             Terms.add(Terms.multiply(Theirs, Terms.add(Goal, 1)), -1),
             Terms.multiply(Own, Fact)));
}

SmallVector<const Term *> Prover::definitionOf(const Term *Atom) {
  SmallVector<const Term *> All;
  if (Atom->is(Divide) || Atom->is(Remainder)) {
    const Term *A = Atom->Operands[0], *B = Atom->Operands[1];
    if ((!variesInLaunch(A) || prove(A)) && (!variesInLaunch(B) || prove(B))) {
      const Term *Whole = Terms.multiply(Terms.apply(Divide, A, B), B);
      const Term *Rest = Terms.subtract(A, Whole), *Max = Terms.add(B, -1);
      if (Atom->is(Divide))
        All = {Rest, Terms.subtract(Max, Rest), Atom};
      else
        All = {Atom, Terms.subtract(Max, Atom), Terms.subtract(Rest, Atom),
               Terms.subtract(Atom, Rest)};
    }
  }
  for (const Term *Each : Atom->Operands)
    if (Atom->is(Maximum))
      All.push_back(Terms.subtract(Atom, Each));
    else if (Atom->is(Minimum) || (Atom->is(And) && prove(Each)))
      llvm::append_values(All, Terms.subtract(Each, Atom),
                          Atom->is(And) ? Atom : Terms.Zero);
  Bounds Known = evaluate(Atom, Ranges);
  if (Known.Min > INT32_MIN)
    All.push_back(Terms.add(Atom, -Known.Min));
  if (Known.Max < INT32_MAX)
    All.push_back(Terms.subtract(Terms.constant(Known.Max), Atom));
  return All;
}

bool Prover::proveByCases(const Term *Goal, const Term *Atom) {
  bool IsSelect = Atom->is(Kind::Select);
  if (!IsSelect && !Atom->is(Minimum) && !Atom->is(Maximum) && !Atom->isTruth())
    return false;
  std::array Arms = {Terms.One, Terms.Zero};
  const Term *IsFirst = Atom;
  if (!Atom->isTruth()) {
    Arms = {Atom->Operands[IsSelect], Atom->Operands[IsSelect + 1]};
    IsFirst = IsSelect ? Atom->Operands[0]
                       : Terms.lessOrEqual(Arms[Atom->is(Maximum)],
                                           Arms[Atom->is(Minimum)]);
  }
  for (auto [Index, Arm] : llvm::enumerate(Arms)) {
    const Term *Way = Index == 0 ? IsFirst : Terms.negate(IsFirst);
    if (Solver.decide(Path, Way) == false)
      continue;
    // Other values that the same branch has chosen go with it.
    auto Chosen = [&, Index = Index, Arm = Arm](const Term *T) {
      return Terms.rewrite(T, [&](const Term *Part) -> const Term * {
        return Part == Atom                     ? Arm
               : Part == IsFirst                ? Terms.constant(Index == 0)
               : (Part->Mask & Atom->Mask) == 0 ? Part
                                                : nullptr;
      });
    };
    llvm::SaveAndRestore Outer(Facts);
    for (const Term *&Each : Facts)
      Each = Chosen(Each);
    addFacts(Way);
    StepsLeft -= static_cast<int>(Facts.size());
    if (!prove(Chosen(Goal)))
      return false;
  }
  return true;
}

const Instruction *findGuardOffByOne(PathSolver &Solver, PathCondition Path,
                                     ArrayRef<const Term *> Margins,
                                     const Term *Extent) {
  for (const Assumption *Each : assumptionsOf(Path)) {
    if (!Each->IsOnDevice || !Each->Test || !Each->Holds->is(Kind::Within) ||
        !Each->Test->is(Each->IsTrueSide ? LessOrEqual : Less))
      continue;
    const Term *Stricter = Solver.Terms.within(
        Each->Holds->Operands[0], Each->Holds->limits() + Bounds{1, -1});
    Prover Proofs(Solver, Path, Stricter, Extent);
    if (Stricter != Solver.Terms.Zero &&
        llvm::all_of(Margins, [&](const Term *Margin) {
          return Proofs.isNotNegative(Margin);
        }))
      return Each->Test;
  }
  return nullptr;
}

} // namespace culint
