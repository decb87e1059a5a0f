#include "Kernel/LimitSearch.h"

#include "Exec/ValuePool.h"
#include "Kernel/InputSearch.h"

namespace culint {

using Kind = Term::Kind;
using VariableKind = FreeVariable::Kind;

OwnRange ownRangeOf(PathCondition Path, const Term *Amount, Wide Limit) {
  // With each coordinate and counter at 1, only other variables leave it open.
  auto IsDecided = [](const Term *T) {
    if (!T->hasOpaque() && !T->has(VariableKind::Input))
      return true;
    Box One = withDefaults(T);
    findVariable(T, [&](const Term &V) {
      if (isRunning(&V))
        One[&V] = Bounds::exactly(1);
      return false;
    });
    return evaluate(T, One).isPoint();
  };
  if (!IsDecided(Amount))
    return OwnRange::Undecided;
  Box Values = withDefaults(Amount);
  for (const Assumption *Each = isRunning(Amount) ? Path : nullptr; Each;
       Each = Each->Previous) {
    const Term *Holds = Each->Holds;
    if (!Holds->is(Kind::Within) || (Holds->Mask & Amount->Mask) == 0 ||
        !findVariable(Holds, [&](const Term &V) {
          return isRunning(&V) && mentions(Amount, &V);
        }))
      continue;
    if (!IsDecided(Holds->Operands[0]))
      return OwnRange::Undecided;
    // That is `index < size`, for an axis of the launch.
    if (const Term *Index = Each->Introduces;
        Index && Index->has(VariableKind::Coordinate)) {
      Box First = withDefaults(Holds);
      First[Index] = Bounds::exactly(0);
      Bounds Limits = Holds->limits();
      Wide AtFirst = evaluate(Holds->Operands[0], First).Min;
      Values[Index] = Index->Range.meet({0, Limits.Max < Bounds::Infinity
                                                ? Limits.Max - AtFirst
                                                : AtFirst - Limits.Min});
    }
  }
  return evaluate(Amount, Values).Max <= Limit ? OwnRange::Fits
                                               : OwnRange::MayPass;
}

bool mayTestLargeSize(const Term *Holds) {
  if (Holds->is(Kind::All) || Holds->is(Kind::Not))
    return llvm::any_of(Holds->Operands, mayTestLargeSize);
  Bounds Limits = Holds->is(Kind::Within) ? Holds->limits() : Bounds();
  return Holds->has(VariableKind::Unknown) && !Limits.isPoint() &&
         llvm::any_of(std::array{Limits.Min, Limits.Max}, [](Wide End) {
           return Bounds{INT16_MAX, UINT16_MAX + 1}.contains(End) ||
                  Bounds{1 << 28, UINT64_MAX}.contains(End);
         });
}

/// Whether \p Holds, which a witness leaves open, may be there to keep large
/// inputs away from \p Amount.
static bool mayLimit(const Term *Holds, const Term *Amount,
                     const Breach &Found) {
  if (evaluate(Holds, Found.Values).Min != 0)
    return false;
  if (Holds->is(Kind::All) ||
      (Holds->is(Kind::Not) && Holds->Operands[0]->is(Kind::All)))
    return llvm::any_of(
        (Holds->is(Kind::All) ? Holds : Holds->Operands[0])->Operands,
        [&](const Term *Each) {
          return !evaluate(Each, Found.Values).isPoint() &&
                 mayLimit(Each, Amount, Found);
        });
  // That is a test of alignment, or of a multiple.
  if (Holds->is(Kind::Within) &&
      Holds->Operands[0]->is(BinaryOperator::Remainder))
    return false;
  bool IsUnknown = Holds->has(VariableKind::Unknown);
  // Data may pick any thread, but says how long its loop runs.
  if (findVariable(Holds, [&](const Term &V) {
        return (IsUnknown ? isRunning(&V) : V.has(VariableKind::Iteration)) &&
               mentions(Amount, &V);
      }))
    return true;
  // What the program's own loops have added up is no limit of a library's.
  IsUnknown = findVariable(Holds, [](const Term &V) {
    return V.has(VariableKind::Unknown) &&
           !llvm::is_contained({Reason::Loop, Reason::Element, Reason::Branch},
                               V.Variable->Why.Is);
  });
  return IsUnknown &&
         (mayTestLargeSize(Holds) ||
          llvm::any_of(Found.Deciding, [&](const Box::Entry &Each) {
            return dependsOn(Holds, Each.first);
          }));
}

Breach unlessGuarded(const Query &Q, const Term *Amount, Breach Found) {
  for (const Term *Each : Q.Possible)
    if (mayLimit(Each, Amount, Found))
      return {Breach::Kind::Unknown, causeOf(Each)};
  return Found;
}

Breach findOwnBreach(TermPool &Terms, const LimitFault &Fault) {
  Query Q;
  Q.addPath(Fault.Path);
  // A guard that turns a wrapped index away has lost its element.
  for (const Term *&Each : Q.Required)
    if (isRunning(Each))
      Each = Terms.withoutWraps(Each);
  const Term *Passes =
      Terms.within(Fault.Amount, Bounds::atLeast(Fault.Limit + 1));
  Q.Required.push_back(Passes);
  Q.chooseInputs();
  Q.Chosen.removeIf([&](const Box::Entry &Each) {
    return Each.first->has(VariableKind::Input) &&
           llvm::any_of(Q.Required, [&](const Term *Truth) {
             return (Truth == Passes || isRunning(Truth)) &&
                    mentions(Truth, Each.first);
           });
  });
  Q.useDefaults();
  Solution Found = solve(Q);
  if (!Found)
    return {Found.K == Solution::Kind::Impossible ? Breach::Kind::Safe
                                                  : Breach::Kind::Unknown,
            {Reason::Undecided}};
  Wide Amount = evaluate(Fault.Amount, Found.Values).Min;
  return unlessGuarded(Q, Fault.Amount,
                       {.K = Breach::Kind::OwnValues,
                        .Values = std::move(Found.Values),
                        .Amount = Amount});
}

} // namespace culint
