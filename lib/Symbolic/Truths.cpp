// The normal forms of comparisons, and of what is made of them. Each comparison
// becomes bounds on a polynomial, so `i < n` and `!(n <= i)` are one term.

#include "Symbolic/TermPool.h"

#include <numeric>

namespace culint {

using Kind = Term::Kind;

static constexpr Wide Infinity = Bounds::Infinity;

TermPool::Linear TermPool::linearise(const Term *A) {
  if (!A->is(Kind::Sum))
    return {A, 1, 0};
  size_t Count = A->Operands.size();
  uint64_t Common = 0;
  for (int64_t Each : ArrayRef(A->Factors, Count))
    Common = std::gcd(Common, static_cast<uint64_t>(magnitude(Each)));
  Wide Factor = A->Factors[Count - 1] < 0 ? -Wide{Common} : Wide{Common};
  if (Factor == 1 && A->Number == 0)
    return {A, 1, 0};
  Polynomial Base;
  for (auto [Index, Each] : llvm::enumerate(A->Operands))
    Base.Addends.push_back({Each, Common == 1 ? A->Factors[Index] * Factor
                                              : A->Factors[Index] / Factor});
  return {sum(Base), Factor, A->Number};
}

const Term *TermPool::within(const Term *A, Bounds Limits) {
  if (Limits.contains(A->Range) || Limits.meet(A->Range).isEmpty())
    return Limits.contains(A->Range) ? One : Zero;
  auto [Base, Factor, Offset] = linearise(A);
  if (Base != A) {
    Limits = (Limits + Bounds::exactly(-Offset)) *
             Bounds::exactly(Factor < 0 ? -1 : 1);
    Factor = magnitude(Factor);
    return within(
        Base,
        {Limits.Min > -Infinity ? ceilDivide(Limits.Min, Factor) : -Infinity,
         Limits.Max < Infinity ? floorDivide(Limits.Max, Factor) : Infinity});
  }
  if (A->isTruth())
    return Limits.contains(Wide{1}) ? A : negate(A);
  if (A->is(Kind::Select) &&
      (A->Operands[1]->isConstant() || A->Operands[2]->isConstant()))
    return select(A->Operands[0], within(A->Operands[1], Limits),
                  within(A->Operands[2], Limits));
  std::array Operands = {
      A, constant(Limits.Min <= A->Range.Min ? -Infinity : Limits.Min),
      constant(Limits.Max >= A->Range.Max ? Infinity : Limits.Max)};
  return make({.K = Kind::Within, .Operands = Operands});
}

const Term *TermPool::truthOf(const Term *A) {
  return A->isTruth() ? A : negate(within(A, Bounds::exactly(0)));
}

const Term *TermPool::negate(const Term *Truth) {
  if (Truth->isConstant())
    return Truth == Zero ? One : Zero;
  assert(Truth->isTruth() && "a number needs truthOf");
  if (Truth->is(Kind::Not))
    return Truth->Operands[0];
  if (Truth->is(Kind::Within)) {
    auto [Min, Max] = Truth->limits();
    if (Min == -Infinity || Max == Infinity)
      return within(Truth->Operands[0], Min == -Infinity
                                            ? Bounds::atLeast(Max + 1)
                                            : Bounds::atMost(Min - 1));
  }
  return make({.K = Kind::Not, .Operands = Truth});
}

/// \p Truth, simplified by what \p Given says. Null if that says nothing of it.
static const Term *given(TermPool &Terms, const Term *Truth,
                         const Term *Given) {
  if (Truth == Given || (Truth->Mask & Given->Mask) == 0)
    return Truth == Given ? Terms.One : nullptr;
  if (Given->is(Kind::Not) && Given->Operands[0] == Truth)
    return Terms.Zero;
  if (Truth->is(Kind::Not)) {
    const Term *Inner = given(Terms, Truth->Operands[0], Given);
    return Inner ? Terms.negate(Inner) : nullptr;
  }
  if (Truth->is(Kind::All)) {
    SmallVector<const Term *> Parts(Truth->Operands);
    for (const Term *&Each : Parts)
      if (const Term *Simpler = given(Terms, Each, Given))
        Each = Simpler;
    return ArrayRef(Parts) == Truth->Operands ? nullptr : Terms.all(Parts);
  }
  if (!Given->is(Kind::Within) || Given->Operands[0] != Truth->Operands[0])
    return nullptr;
  if (Truth->limits().contains(Given->limits()))
    return Terms.One;
  return Truth->limits().meet(Given->limits()).isEmpty() ? Terms.Zero : nullptr;
}

const Term *TermPool::all(ArrayRef<const Term *> Truths) {
  SmallVector<const Term *, 8> Pending(Truths), Kept;
  while (!Pending.empty()) {
    const Term *Next = Pending.pop_back_val();
    if (Next == Zero)
      return Zero;
    if (Next == One)
      continue;
    if (Next->is(Kind::All)) {
      llvm::append_range(Pending, Next->Operands);
      continue;
    }
    const Term *Simpler = nullptr;
    for (const Term *Old : Kept)
      Simpler = Simpler ? Simpler : given(*this, Next, Old);
    if (Simpler) {
      Pending.push_back(Simpler);
      continue;
    }
    llvm::erase_if(Kept, [&](const Term *Old) {
      const Term *New = given(*this, Old, Next);
      if (New)
        Pending.push_back(New);
      return New;
    });
    Kept.push_back(Next);
  }
  if (Kept.size() <= 1)
    return Kept.empty() ? One : Kept.front();
  llvm::sort(Kept, [](const Term *A, const Term *B) { return A->Id < B->Id; });
  return make({.K = Kind::All, .Operands = Kept});
}

const Term *TermPool::select(const Term *If, const Term *Then,
                             const Term *Else) {
  if (If->isConstant() || Then == Else)
    return If == Zero ? Else : Then;
  assert(If->isTruth() && "a number needs truthOf");
  if (Then->is(Kind::Select) && Then->Operands[0] == If)
    return select(If, Then->Operands[1], Else);
  if (Else->is(Kind::Select) && Else->Operands[0] == If)
    return select(If, Then, Else->Operands[2]);
  auto IsTruth = [&](const Term *T) {
    return T->isTruth() || T == Zero || T == One;
  };
  if (IsTruth(Then) && IsTruth(Else)) {
    if (Then == One || Else == One)
      return Then == One ? either(If, Else) : either(negate(If), Then);
    return either(all({If, Then}), all({negate(If), Else}));
  }
  if (If->is(Kind::Within) && If->limits().Min != If->limits().Max &&
      If->Operands[0]->Mask == (Then->Mask | Else->Mask)) {
    for (auto [A, B] : {std::pair(Then, Else), {Else, Then}})
      if (If == less(A, B) || If == lessOrEqual(A, B))
        return apply(A == Then ? BinaryOperator::Minimum
                               : BinaryOperator::Maximum,
                     A, B);
  }
  std::array Operands = {If, Then, Else};
  return make({.K = Kind::Select, .Operands = Operands});
}

} // namespace culint
