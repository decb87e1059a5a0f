// Gives each result its Derivation.

#include "Exec/Derivation.h"

#include "Exec/Machine.h"

namespace culint {

using Kind = Derivation::Kind;
using enum BinaryOperator;

static const Derivation *keep(Machine &M, Derivation New) {
  New.IsOnDevice = M.side() == Side::Device;
  New.Serial = ++M.LastDerivation;
  New.In = M.Stack.Top->Function.S;
  New.At = M.Stack.Top->At;
  if (New.mayWrap() || (New.is(Kind::Quotient) && M.Stack.Top->isProjectCode()))
    New.Where = M.Stack.here();
  return M.Terms.keep(New);
}

/// A quotient is of interest only as it stands.
static const Derivation *derivationOf(const Value &V) {
  const Derivation *Own = V.Counts.Derived;
  return Own && Own->is(Kind::Quotient) ? Own->Inputs[0] : Own;
}

static const Derivation *ofBoth(Machine &M, const Value &A, const Value &B) {
  const Derivation *First = derivationOf(A), *Second = derivationOf(B);
  if (!First || !Second || First == Second)
    return First ? First : Second;
  return keep(M, {.Inputs = {First, Second}});
}

/// As `unsigned(-1)` and `size_t(-4)` do.
static bool standsForNegative(const Term *T) {
  constexpr Wide Near = Wide{1} << 24;
  return T->isConstant() &&
         (Bounds{UINT32_MAX - Near, UINT32_MAX}.contains(T->Number) ||
          T->Number > UINT64_MAX - Near);
}

/// The multipliers of hashes and of random numbers are large and odd.
static bool isHashFactor(const Term *T) {
  return T->isConstant() && T->Number % 2 != 0 &&
         magnitude(T->Number) > 1 << 20;
}

static bool mayExceed(const Term *Exact, ScalarType Type) {
  if (Exact->is(Term::Kind::Wrap))
    Exact = Exact->Operands[0];
  return Exact->Range.Max > Type.max();
}

const Derivation *deriveBinary(Machine &M, const Instruction &I, const Value &A,
                               const Value &B, const Term *Result) {
  // Whatever is masked, mixed or taken modulo may well be meant to wrap.
  if (I.Type.isFloat() || I.is(And) || I.is(Xor) || I.is(Remainder))
    return nullptr;
  const Term *Left = A.term(), *Right = B.term();
  if (!Left || !Right)
    return ofBoth(M, A, B);
  if (I.is(Multiply) && (isHashFactor(Left) || isHashFactor(Right)))
    return nullptr;
  if (I.is(Divide) && !M.Regions.isInKernel())
    return keep(M, {.K = Kind::Quotient,
                    .Left = Left,
                    .Right = Right,
                    .Result = Result,
                    .Inputs = {ofBoth(M, A, B)}});
  if (I.Type.Bits != 32 || M.Stack.Top->Model ||
      !(I.is(Add) || I.is(Subtract) || I.is(Multiply) || I.is(ShiftLeft)))
    return ofBoth(M, A, B);

  // `1 << 31` is a bit, and no size.
  if (boundsOf(I.binaryOperator(), Left->Range, Right->Range).Max <=
          I.Type.max() ||
      (I.is(ShiftLeft) && Left->equals(1)))
    return ofBoth(M, A, B);
  const Term *Exact =
      standsForNegative(Left) || standsForNegative(Right) || Result->IsOpenEnded
          ? Result
          : M.Terms.apply(I.binaryOperator(), Left, Right);
  if (!mayExceed(Exact, I.Type))
    return ofBoth(M, A, B);
  return keep(M, {.K = Kind::Arithmetic,
                  .Left = Left,
                  .Right = Right,
                  .Result = Result,
                  .Exact = Exact,
                  .Inputs = {derivationOf(A), derivationOf(B)}});
}

const Derivation *deriveConversion(Machine &M, const Value &V, ScalarType From,
                                   ScalarType To, const Term *Result) {
  const Derivation *Input = V.Counts.Derived;
  if (To.Bits < 32)
    return nullptr;
  if (To.Bits == 64)
    return Input && Input->is(Kind::Arithmetic) && From.Bits == 32
               ? keep(M, {.K = Kind::Widening, .Inputs = {Input}})
               : Input;
  const Term *Exact = V.Number;
  if (From.max() <= To.max() || M.Stack.Top->Model || !mayExceed(Exact, To) ||
      standsForNegative(Exact))
    return Input;
  return keep(M, {.K = From.Bits == 64 ? Kind::Narrowing : Kind::Arithmetic,
                  .Left = V.Number,
                  .Result = Result,
                  .Exact = Exact,
                  .Inputs = {Input}});
}

const Derivation *deriveElement(Machine &M, const Value &Pointer,
                                const Value &Index) {
  const Derivation *Own = derivationOf(Index);
  if (!Own && !Pointer.Counts.Derived)
    return nullptr;
  return keep(M, {.K = Kind::Element, .Inputs = {Own, Pointer.Counts.Derived}});
}

const Derivation *divisionOf(const Value &V) {
  const Derivation *Own = V.Counts.Derived;
  while (Own && Own->is(Kind::Narrowing))
    Own = Own->Inputs[0];
  return Own && Own->is(Kind::Quotient) ? Own : nullptr;
}

} // namespace culint
