#include "Symbolic/Term.h"

#include "llvm/ADT/STLForwardCompat.h"

namespace culint {

using Kind = Term::Kind;

static constexpr Bounds Either = {0, 1};

static Bounds orAny(std::optional<Wide> Known, Bounds Any) {
  return Known ? Bounds::exactly(*Known) : Any;
}

Bounds combineBounds(const Term &T, function_ref<Bounds(const Term *)> Of) {
  switch (T.K) {
  case Kind::Constant:
  case Kind::Variable:
    return T.Range;
  case Kind::Sum: {
    Bounds All = Bounds::exactly(T.Number);
    for (auto [Index, Each] : llvm::enumerate(T.Operands))
      All = All + Of(Each) * Bounds::exactly(T.Factors[Index]);
    return All;
  }
  case Kind::Product: {
    Bounds All = Of(T.Operands.front());
    for (const Term *Each : T.Operands.drop_front())
      All = All * Of(Each);
    return All;
  }
  case Kind::Operation: {
    Bounds A = Of(T.Operands[0]), B = Of(T.Operands[1]);
    if (!T.Type)
      return boundsOf(T.Operator, A, B);
    return orAny(A.isPoint() && B.isPoint()
                     ? compute(T.Operator, T.Type, A.Min, B.Min)
                     : std::nullopt,
                 isComparison(T.Operator) ? Either : Bounds::of(T.Type));
  }
  case Kind::Wrap:
    return wrap(Of(T.Operands[0]), T.Type);
  case Kind::Convert: {
    Bounds A = Of(T.Operands[0]);
    return orAny(A.isPoint() ? convert(A.Min, T.Source, T.Type) : std::nullopt,
                 Bounds::of(T.Type));
  }
  case Kind::Select: {
    Bounds If = Of(T.Operands[0]);
    return If.isPoint() ? Of(T.Operands[If.Min != 0 ? 1 : 2])
                        : Of(T.Operands[1]).join(Of(T.Operands[2]));
  }
  case Kind::Within: {
    Bounds A = Of(T.Operands[0]);
    return {T.limits().contains(A), !T.limits().meet(A).isEmpty()};
  }
  case Kind::All: {
    Bounds All = Bounds::exactly(1);
    for (const Term *Each : T.Operands)
      if (All.Max != 0)
        All = All * Of(Each);
    return All;
  }
  case Kind::Not: {
    Bounds A = Of(T.Operands[0]);
    return {1 - A.Max, 1 - A.Min};
  }
  }
  return {};
}

const Term *findVariable(const Term *T,
                         function_ref<bool(const Term &)> Matches) {
  if (T->is(Kind::Variable))
    return Matches(*T) ? T : nullptr;
  for (const Term *Each : T->Operands)
    if (const Term *Found = findVariable(Each, Matches))
      return Found;
  return nullptr;
}

void collectVariables(const Term *T,
                      llvm::SmallVectorImpl<const Term *> &Into) {
  findVariable(T, [&](const Term &Each) {
    if (!llvm::is_contained(Into, &Each))
      Into.push_back(&Each);
    return false;
  });
}

bool mentions(const Term *T, const Term *Variable) {
  if ((T->Mask & Variable->Mask) == 0 || T->Id < Variable->Id)
    return false;
  return T == Variable || llvm::any_of(T->Operands, [&](const Term *Each) {
           return mentions(Each, Variable);
         });
}

raw_ostream &operator<<(raw_ostream &OS, const Term &T) {
  if (T.isConstant())
    return OS << (magnitude(T.Number) < Bounds::Infinity ? toString(T.Number)
                                                         : "open");
  if (T.is(Kind::Variable))
    return OS << T.Variable->Spelling << '$'
              << "ickdu"[llvm::to_underlying(T.Variable->K)] << T.Id;
  constexpr StringLiteral Kinds[] = {"",       "",     "sum",     "product",
                                     "",       "wrap", "convert", "select",
                                     "within", "all",  "not"};
  OS << (T.is(Kind::Operation) ? nameOf(T.Operator)
                               : Kinds[llvm::to_underlying(T.K)].data())
     << '(';
  for (auto [Index, Each] : llvm::enumerate(T.Operands)) {
    OS << (Index == 0 ? "" : ", ");
    if (T.is(Kind::Sum) && T.Factors[Index] != 1)
      OS << T.Factors[Index] << '*';
    OS << *Each;
  }
  if (T.is(Kind::Sum) && T.Number != 0)
    OS << ", " << toString(T.Number);
  return OS << ')';
}

} // namespace culint
