// Interning, and rewriting.

#include "Symbolic/TermPool.h"

namespace culint {

using Kind = Term::Kind;

/// The index of a four-dimensional tensor has about 150 nodes.
static constexpr uint32_t MaxTermSize = 400;

TermPool::TermPool() {
  Zero = constant(0);
  One = constant(1);
}

bool TermPool::Interning::isEqual(const Term *A, const Term *B) {
  if (A == B)
    return true;
  if (B == getEmptyKey() || B == getTombstoneKey() || A == getEmptyKey() ||
      A == getTombstoneKey())
    return false;
  return A->Hash == B->Hash && A->K == B->K && A->Number == B->Number &&
         A->Operator == B->Operator && A->Type == B->Type &&
         A->Source == B->Source && A->Operands == B->Operands &&
         (!A->is(Kind::Sum) ||
          std::equal(A->Factors, A->Factors + A->Operands.size(), B->Factors));
}

static uint32_t hashOf(const Term &T) {
  uint64_t Hash =
      static_cast<uint64_t>(T.K) << 8 | static_cast<uint64_t>(T.Operator);
  auto Mix = [&](uint64_t Part) {
    Hash = (Hash ^ Part) * 0x9E3779B97F4A7C15;
    Hash ^= Hash >> 29;
  };
  Mix(T.Number);
  for (auto [Index, Each] : llvm::enumerate(T.Operands))
    Mix(T.is(Kind::Sum)
            ? static_cast<uint64_t>(T.Factors[Index]) << 32 ^ Each->Id
            : Each->Id);
  return Hash;
}

/// Whether a large operand can make \p T large.
static bool growsWithOperands(const Term &T) {
  using enum BinaryOperator;
  return T.is(Kind::Sum) || T.is(Kind::Product) || T.is(Kind::Wrap) ||
         T.is(Kind::Select) || T.is(Divide) || T.is(Remainder) ||
         T.is(ShiftRight) || T.is(Minimum) || T.is(Maximum);
}

const Term *TermPool::make(Term Shape) {
  Effort += 8;
  Shape.Hash = hashOf(Shape);
  if (auto It = Interned.find(&Shape); It != Interned.end())
    return *It;
  if (!Shape.isConstant()) {
    Shape.Range =
        combineBounds(Shape, [](const Term *Each) { return Each->Range; });
    if (Shape.Range.isPoint())
      return constant(Shape.Range.Min);
  }
  for (const Term *Each : Shape.Operands) {
    Shape.Kinds |= Each->Kinds;
    Shape.Varies |= Each->Varies;
    Shape.Mask |= Each->Mask;
    Shape.Size += Each->Size;
    Shape.Newest = std::max(Shape.Newest, Each->Newest);
    Shape.IsOpenEnded |= Each->IsOpenEnded;
  }
  Shape.IsOpenEnded &= growsWithOperands(Shape) &&
                       Shape.Range.Max - Shape.Range.Min > UINT16_MAX;
  if (Shape.is(Kind::Sum))
    Shape.Factors =
        keepAll(ArrayRef(Shape.Factors, Shape.Operands.size())).data();
  Shape.Operands = keepAll(Shape.Operands);
  if (Shape.Size > MaxTermSize) {
    bool IsSameInBlock = (Shape.Varies & ~ByBlock) == 0;
    const Term *Rest =
        variable({.Why = {Reason::Arithmetic},
                  .Unabridged = keep(Shape),
                  .Varies = IsSameInBlock ? Shape.Varies : uint8_t{0},
                  .Source = IsSameInBlock ? Zero : nullptr},
                 Shape.Range);
    return Shape.isTruth() ? truthOf(Rest) : Rest;
  }
  Shape.Id = ++LastId;
  Effort += 24;
  return *Interned.insert(keep(Shape)).first;
}

const Term *TermPool::constant(Wide Number) {
  auto Make = [&] {
    return make({.Number = Number, .Range = Bounds::exactly(Number)});
  };
  if (Number < LeastSmall || Number >= LeastSmall + SmallConstants)
    return Make();
  const Term *&Known = Small[static_cast<size_t>(Number - LeastSmall)];
  return Known ? Known : Known = Make();
}

const Term *TermPool::variable(const FreeVariable &Is, Bounds Range) {
  assert(!Range.isEmpty() && "a variable must be able to take a value");
  if (Range.isPoint())
    return constant(Range.Min);
  Term New{.K = Kind::Variable,
           .Kinds = static_cast<uint8_t>(1U << static_cast<unsigned>(Is.K)),
           .IsOpenEnded = Range.Max - Range.Min >= INT32_MAX / 2,
           .Id = ++LastId,
           .Newest = LastId,
           .Mask = uint64_t{1} << VariableCount++ % 64,
           .Range = Range};
  New.Varies = Is.Varies;
  if (Is.Source)
    New.Varies |=
        Is.Source->Varies | (Is.Source->varies(ByThread) ? ByData : 0);
  else if (IsInKernel && New.hasOpaque())
    New.Varies |= Unclear;
  New.Variable = keep(Is);
  return keep(New);
}

const Term *TermPool::rebuild(const Term &T, ArrayRef<const Term *> Operands) {
  switch (T.K) {
  case Kind::Sum: {
    Polynomial All;
    All.Constant = T.Number;
    for (auto [Index, Each] : llvm::enumerate(Operands))
      All.add(Each, T.Factors[Index]);
    return sum(All);
  }
  case Kind::Product: {
    const Term *All = One;
    for (const Term *Each : Operands)
      All = multiply(All, Each);
    return All;
  }
  case Kind::Operation:
    return T.Type ? applyToFloats(T.Operator, T.Type, Operands[0], Operands[1])
                  : apply(T.Operator, Operands[0], Operands[1]);
  case Kind::Wrap:
    return wrap(Operands[0], T.Type);
  case Kind::Convert:
    return convert(Operands[0], T.Source, T.Type);
  case Kind::Select:
    return select(Operands[0], Operands[1], Operands[2]);
  case Kind::Within:
    return within(Operands[0], T.limits());
  case Kind::All:
    return all(Operands);
  case Kind::Not:
    return negate(Operands[0]);
  default:
    return &T;
  }
}

const Term *
TermPool::rewrite(const Term *T,
                  function_ref<const Term *(const Term *)> Replace) {
  if (T->isConstant())
    return T;
  if (const Term *New = Replace(T))
    return New;
  SmallVector<const Term *, 6> Operands;
  for (const Term *Each : T->Operands)
    Operands.push_back(rewrite(Each, Replace));
  return ArrayRef(Operands) == T->Operands ? T : rebuild(*T, Operands);
}

const Term *TermPool::substitute(const Term *T, const Term *Variable,
                                 const Term *By) {
  return rewrite(T, [&](const Term *Part) {
    return Part == Variable ? By
           : (Part->Mask & Variable->Mask) == 0 || Part->Id < Variable->Id
               ? Part
               : nullptr;
  });
}

const Term *TermPool::withoutWraps(const Term *T) {
  return rewrite(T, [&](const Term *Part) {
    return Part->is(Kind::Wrap) && Part->Type.Bits >= 32
               ? withoutWraps(Part->Operands[0])
               : nullptr;
  });
}

} // namespace culint
