#include "Symbolic/Search.h"

namespace culint {

using Kind = Term::Kind;
using VariableKind = FreeVariable::Kind;

/// The nodes of terms that one search may evaluate.
static constexpr int64_t MaxWork = 150000;

Bounds evaluate(const Term *T, const Box &Values) {
  if (T->is(Kind::Variable))
    return Values.rangeOf(T);
  return combineBounds(*T, [&](const Term *Part) {
    return Part->isConstant() ? Part->Range : evaluate(Part, Values);
  });
}

void Query::add(const Term *Truth) {
  // The counter of a loop that has ended is as good as unknown.
  bool IsClosed = !findVariable(Truth, [&](const Term &V) {
    return V.Variable->K != VariableKind::Input && !Chosen.contains(&V);
  });
  auto &Into = IsClosed ? Required : Possible;
  if (!Truth->equals(1) && !llvm::is_contained(Into, Truth))
    Into.push_back(Truth);
}

void Query::addPath(PathCondition Path,
                    function_ref<bool(const Assumption &)> MayChoose) {
  SmallVector<const Term *, 16> Truths;
  SmallVector<const Assumption *, 8> All = assumptionsOf(Path);
  for (const Assumption *Each : llvm::reverse(All)) {
    Truths.push_back(Each->Holds);
    if (const Term *New = Each->Introduces;
        New && (!MayChoose || MayChoose(*Each))) {
      Chosen.insert(
          {New, New->Variable->MayEndEarly ? Bounds::exactly(0) : New->Range});
      if (New->Variable->Constraint)
        Truths.push_back(New->Variable->Constraint);
    }
  }
  for (const Term *Each : Truths)
    add(Each);
}

/// Whether \p T does more with \p Variable than compare it with constants.
static bool computesWith(const Term *T, const Term *Variable) {
  if (T->is(Kind::Within) && T->Operands[0] == Variable)
    return false;
  return T == Variable || llvm::any_of(T->Operands, [&](const Term *Part) {
           return (Part->Mask & Variable->Mask) != 0 &&
                  computesWith(Part, Variable);
         });
}

void Query::chooseInputs() {
  SmallVector<const Term *, 16> Variables;
  for (const Term *Each : Required)
    collectVariables(Each, Variables);
  Box Inputs;
  for (const Term *V : Variables) {
    if (V->Variable->K != VariableKind::Input || Chosen.contains(V))
      continue;
    bool IsSize =
        V->IsOpenEnded && llvm::any_of(Required, [&](const Term *Each) {
          return computesWith(Each, V);
        });
    Inputs[V] = V->IsOpenEnded ? V->Range.meet({IsSize, UINT32_MAX}) : V->Range;
    if (V->Variable->IsImplied)
      Inputs[V] = Bounds::exactly(1);
    if (Inputs[V].isEmpty())
      Inputs[V] = V->Range;
  }
  for (const auto &Each : Chosen)
    Inputs.insert(Each);
  Chosen = std::move(Inputs);
}

Box withDefaults(const Term *T) {
  Query Q{.Required = {T}};
  Q.useDefaults();
  return Q.Chosen;
}

void Query::useDefaults() {
  for (const Term *Each : llvm::concat<const Term *>(Required, Possible))
    findVariable(Each, [&](const Term &V) {
      if (V.Variable->Usual)
        Chosen[&V] = Bounds::exactly(*V.Variable->Usual);
      return false;
    });
}

namespace {

class Searcher {
public:
  explicit Searcher(const Query &Q) : Q(Q) {}

  Solution run() {
    Solution Result{.Values = Q.Chosen};
    if (search(Result.Values, Q.Required))
      return {Solution::Kind::Found, std::move(Result.Values)};
    return {IsExhaustive ? Solution::Kind::Impossible
                         : Solution::Kind::Undecided};
  }

private:
  /// Whether one of \p Truths that has \p Mask's variables cannot hold.
  bool refutes(ArrayRef<const Term *> Truths, const Box &Values,
               uint64_t Mask) {
    return llvm::any_of(Truths, [&](const Term *Each) {
      if (!Each->isConstant() && (Each->Mask & Mask) == 0)
        return false;
      Work += Each->Size;
      return evaluate(Each, Values).Max == 0;
    });
  }

  static std::pair<Bounds, Bounds> halves(Bounds All) {
    // Small values are the likely ones, so a wide interval is split near zero.
    Wide Middle = All.Min + (All.Max - All.Min) / 2;
    if (All.Min >= 0 && Middle > 64 * (All.Min + 16))
      Middle = 64 * (All.Min + 16);
    return {{All.Min, Middle}, {Middle + 1, All.Max}};
  }

  /// Drops the halves of each interval in which nothing can hold.
  bool narrow(Box &Values, ArrayRef<const Term *> Open, uint64_t Mask) {
    for (bool Changed = true; std::exchange(Changed, false);)
      for (auto &[Variable, Own] : Values)
        while ((Variable->Mask & Mask) != 0 && !Own.isPoint() &&
               Work < MaxWork) {
          Bounds All = Own;
          auto [Lower, Upper] = halves(All);
          Own = Lower;
          bool NotLower = refutes(Open, Values, Variable->Mask);
          Own = Upper;
          bool NotUpper = refutes(Open, Values, Variable->Mask);
          if (NotLower && NotUpper)
            return false;
          Own = NotLower ? Upper : NotUpper ? Lower : All;
          if (Own == All)
            break;
          Changed = true;
        }
    return true;
  }

  bool search(Box &Values, ArrayRef<const Term *> Truths) {
    SmallVector<const Term *, 8> Open;
    uint64_t Mask = 0;
    for (const Term *Each : Truths) {
      Work += Each->Size;
      Bounds Holds = evaluate(Each, Values);
      if (Holds.Max == 0)
        return false;
      if (Holds.Min == 0) {
        Open.push_back(Each);
        Mask |= Each->Mask;
      }
    }
    if (refutes(Q.Possible, Values, ~uint64_t{0}) ||
        !narrow(Values, Open, Mask))
      return false;
    if (Work >= MaxWork)
      return IsExhaustive = false;
    Box Min = Values;
    for (auto &[Variable, Own] : Min)
      Own.Max = Own.Min;
    if (llvm::all_of(
            Open,
            [&](const Term *Each) { return evaluate(Each, Min).Min != 0; }) &&
        !refutes(Q.Possible, Min, ~uint64_t{0})) {
      Values = std::move(Min);
      return true;
    }
    return branch(Values, Open.empty() ? ArrayRef(Q.Possible) : ArrayRef(Open),
                  Open);
  }

  /// Splits the first variable that one of \p Undecided has.
  bool branch(Box &Values, ArrayRef<const Term *> Undecided,
              ArrayRef<const Term *> Open) {
    for (const auto &[Variable, Own] : Values) {
      if (Own.isPoint() ||
          llvm::none_of(Undecided, [Variable = Variable](const Term *Each) {
            return mentions(Each, Variable);
          }))
        continue;
      auto [Lower, Upper] = halves(Own);
      for (Bounds Half : {Lower, Upper}) {
        Box Narrower = Values;
        Narrower[Variable] = Half;
        if (search(Narrower, Open)) {
          Values = std::move(Narrower);
          return true;
        }
      }
      return false;
    }
    if (refutes(Open, Values, ~uint64_t{0}))
      return false;
    // A variable that may not be chosen is in the way, and most likely is for
    // other choices too.
    Work += MaxWork / 8;
    return IsExhaustive = false;
  }

  const Query &Q;
  int64_t Work = 0;
  bool IsExhaustive = true;
};

} // namespace

Solution solve(const Query &Q) { return Searcher(Q).run(); }

Solution solveWithDefaults(Query Q, const Box &Fixed) {
  auto Try = [&](Query Own) {
    for (auto [V, Range] : Fixed)
      Own.Chosen[V] = Range;
    return solve(Own);
  };
  Q.chooseInputs();
  Query Usual = Q;
  Usual.useDefaults();
  if (Solution Found = Try(Usual))
    return Found;
  if (Solution Found = Try(Q); Found.K != Solution::Kind::Impossible)
    return Found;
  // A mode or a device's number may well be negative.
  for (auto &[V, Range] : Q.Chosen)
    if (V->Variable->K == FreeVariable::Kind::Input)
      Range = V->Range;
  return Try(Q);
}

Solution solveForAnySizes(const Query &Q, const Term *Fault,
                          ArrayRef<TrialSize> Sizes, const Query &Admitted) {
  Solution First{Solution::Kind::Impossible};
  // Past the last size, it is none that is apart.
  for (size_t Apart = Sizes.size() + 1; Apart-- != (Sizes.size() == 1 ? 1 : 0);)
    for (bool AreSmall : {true, false}) {
      Query Reached = Admitted, Faulty = Q;
      Reached.Chosen = Q.Chosen;
      for (auto [Index, Size] : llvm::enumerate(Sizes))
        Reached.Chosen[Size.Variable] = Bounds::exactly(
            std::clamp(AreSmall == (Index != Apart) ? Size.Small : Size.Large,
                       Size.Variable->Range.Min, Size.Variable->Range.Max));
      Faulty.Chosen = Reached.Chosen;
      Faulty.Required.push_back(Fault);
      Solution Found = solve(Faulty);
      if (Sizes.empty() ||
          (!Found && solve(Reached).K != Solution::Kind::Impossible))
        return Found;
      if (Found && !First)
        First = std::move(Found);
    }
  return First;
}

} // namespace culint
