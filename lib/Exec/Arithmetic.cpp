// Operators on values: numbers go to their terms, and addresses stay in their
// regions for as long as that can be followed.

#include "Exec/Machine.h"

namespace culint {

using Kind = Value::Kind;
using enum BinaryOperator;

/// Whether option \p V is null. A pointer that culint has seen made is not.
static const Term *isNull(Machine &M, const Value &V) {
  if (!V.target())
    return M.Terms.negate(M.Terms.truthOf(M.Reads.termOf(V, SizeType)));
  if (V.Target->Base)
    return M.Terms.negate(M.Terms.truthOf(V.Target->Base));
  // The cast of a null pointer to a base class is null, but is not lowered so.
  return V.Target->K != Region::Kind::Null ? M.Terms.Zero
         : V.isAtStart()                   ? M.Terms.One
                                           : isNull(M, Value::opaque());
}

/// Whether \p Holds of the option that \p V is.
static const Term *ofOption(Machine &M, const Value &V,
                            function_ref<const Term *(const Value &)> Holds) {
  const Term *Result = nullptr;
  for (const Value &Option : llvm::reverse(V.options())) {
    const Term *Own = Holds(Option);
    if (Result && Result != Own && !V.HasExactGuards)
      return M.Terms.truthOf(M.Terms.unknown(causeOf(V), {0, 1}));
    Result = Result && Result != Own ? M.Terms.select(Option.Guard, Own, Result)
                                     : Own;
  }
  return Result;
}

const Term *truthOf(Machine &M, const Value &V) {
  if (V.is(Kind::Number))
    return M.Terms.truthOf(V.Number);
  return M.Terms.negate(
      ofOption(M, V, [&](const Value &Option) { return isNull(M, Option); }));
}

static const Term *compareOptions(Machine &M, BinaryOperator Operator,
                                  const Value &A, const Value &B) {
  if (A.target() && A.target() == B.target() && !A.Target->IsSummary &&
      A.Taken == B.Taken)
    return M.Terms.apply(Operator, A.Number, B.Number);
  if (Operator == Equal || Operator == NotEqual) {
    auto IsOwn = [](const Value &V) {
      return V.target() && !V.Target->Base && V.Target->K != Region::Kind::Null;
    };
    // A function has a region in each unit that names it.
    bool AreApart = IsOwn(A) && IsOwn(B) && A.Target != B.Target &&
                    A.Target->Index && B.Target->Index;
    const Term *Same =
        A.isNull() || B.isNull() ? isNull(M, A.isNull() ? B : A)
        : AreApart               ? M.Terms.Zero
        : A.function() && B.function() && A.Taken == B.Taken
            ? M.Terms.constant(A.function()->Key == B.function()->Key)
            : nullptr;
    if (Same)
      return Operator == Equal ? Same : M.Terms.negate(Same);
  }
  if (A.target() && A.target() == B.target())
    return truthOf(M, Value::opaque());
  return M.Terms.apply(Operator, M.Reads.termOf(A, SizeType),
                       M.Reads.termOf(B, SizeType));
}

static void markInspected(const Value &V) {
  for (const Value &Option : V.options())
    if (Option.target())
      Option.Target->IsInspected = true;
}

/// Offsets are as wide as addresses, so their own wrapping changes nothing.
static const Term *asOffset(Machine &M, const Value &Index, ScalarType Type) {
  const Term *T = M.Reads.termOf(Index, Type ? Type : Int64Type);
  if (T->isConstant())
    return M.Terms.constant(wrap(T->Number, Int64Type));
  return M.Terms.rewrite(T, [&](const Term *Part) -> const Term * {
    if (Part->is(Term::Kind::Wrap) && Part->Type.Bits == 64)
      return Part->Operands[0];
    return Part->is(Term::Kind::Sum) || Part->is(Term::Kind::Product) ? nullptr
                                                                      : Part;
  });
}

static Value onPointer(Machine &M, const Instruction &I, const Value &A,
                       const Value &B) {
  BinaryOperator Operator = I.binaryOperator();
  if (isComparison(Operator))
    return Value::number(ofOption(M, A, [&](const Value &Left) {
      return ofOption(M, B, [&](const Value &Right) {
        return compareOptions(M, Operator, Left, Right);
      });
    }));
  if (Operator == Subtract && B.isPointer())
    return difference(M, A, B, 1);
  const Value &Pointer = A.isPointer() ? A : B, &Other = A.isPointer() ? B : A;
  if ((Operator == Add || Operator == Subtract) && !Other.isPointer())
    return M.Values.advance(Pointer, M.Terms.scale(asOffset(M, Other, I.Type),
                                                   Operator == Add ? 1 : -1));
  // A count that is read at an unknown index may seem to be a pointer beside
  // it.
  if (Operator == Multiply)
    return binary(M, I, Value::opaque(),
                  Other.isPointer() ? Value::opaque() : Other);
  markInspected(A);
  markInspected(B);
  // Rounding an address, or tagging it, keeps it in its region.
  if (int64_t Mask = Other.asInteger().value_or(0); Operator == And && Mask < 0)
    return M.Values.advance(
        Pointer, M.Terms.unknown({Reason::Arithmetic}, {Mask + 1, 0}));
  // Other ways to round it give an address that is not followed.
  if (Operator != And && Operator != Remainder) {
    M.Regions.escape(A);
    M.Regions.escape(B);
  }
  return Value::number(M.Solver.compute(M.Now.Path, Operator, I.Type,
                                        M.Reads.termOf(A, I.Type),
                                        M.Reads.termOf(B, I.Type)));
}

const Term *sourceOf(const Value &V) {
  const Term *Source =
      V.is(Kind::Opaque) && V.From ? V.From->Gives.Source : V.term();
  return Source && !Source->varies(Unclear) ? Source : nullptr;
}

Value opaqueFrom(Machine &M, const Value &A, const Value &B) {
  for (const Value *Each : {&A, &B})
    if (Each->is(Kind::Opaque) && Each->From &&
        (Each->From->Gives.Varies & Polled) != 0)
      return Value::opaque(Each->From);
  if (const Term *First = sourceOf(A), *Second = sourceOf(B);
      First && Second && M.Regions.isInKernel())
    return M.Values.dataFrom((Second->Varies & ~First->Varies) == 0 ? First
                             : (First->Varies & ~Second->Varies) == 0
                                 ? Second
                                 : M.Terms.add(First, Second));
  auto IsData = [](const Value &V) {
    return V.is(Kind::Number) ? !V.Number->has(FreeVariable::Kind::Unknown)
                              : V.is(Kind::Opaque) && V.From &&
                                    V.From->Gives.K == FreeVariable::Kind::Data;
  };
  return IsData(A) && IsData(B) ? M.Values.anyData() : Value::opaque();
}

/// The least change of one side that turns the comparison \p I round.
static std::optional<Wide> gapBetween(Machine &M, const Instruction &I,
                                      const Value &A, const Value &B) {
  if (I.Type.isFloat() || A.K != B.K || A.target() != B.target() ||
      (!A.term() && !A.target()) || A.Number->Mask != B.Number->Mask)
    return std::nullopt;
  const Term *Apart = M.Terms.subtract(B.Number, A.Number);
  if (!Apart->isConstant())
    return std::nullopt;
  return magnitude(Apart->Number) + (I.is(LessOrEqual) && Apart->Number >= 0);
}

/// Whether the running instruction of a kernel, or a call that leads to it, is.
static bool isInLoop(Machine &M) {
  for (const Frame *F = M.Stack.Top; F && F->On == Side::Device; F = F->Caller)
    for (const Loop &Each : M.Code.flowOf(F->code()).Loops.loops())
      if (F->code().Blocks[Each.Head].Begin <= F->position() &&
          F->position() < F->code().Blocks[Each.Last].End)
        return true;
  return false;
}

static void noteIdleGuard(Machine &M, BinaryOperator Operator, const Term *A,
                          const Term *B) {
  const Launch *Run = M.Stack.launch();
  bool IsBelow = B->isConstant();
  const Term *Index = IsBelow ? A : B, *Bound = IsBelow ? B : A;
  if (!Run || Run->IdleGuard || !Bound->isConstant() ||
      !Index->has(FreeVariable::Kind::Coordinate))
    return;
  // `i <= n` and `n < i` both let `i` be `n`.
  Wide Limit = Bound->Number + ((Operator == LessOrEqual) == IsBelow);
  // A guard in a loop is more likely of a neighbour, as in a stencil.
  if (Index->Range.Max < Limit && !isInLoop(M))
    Run->IdleGuard = M.Terms.subtract(M.Terms.constant(Limit), Index);
}

Value binary(Machine &M, const Instruction &I, const Value &A, const Value &B) {
  BinaryOperator Operator = I.binaryOperator();
  if (!I.Type)
    return Value::opaque();
  if (M.Traced) {
    recordUse(M, A);
    recordUse(M, B);
  }
  // A test of a truth, as in `!(a == b)`, leaves the gap of what it tests.
  if (isComparison(Operator) && I.Type != ScalarType::boolean())
    M.LastGap = gapBetween(M, I, A, B);
  if (I.Type.isFloat()) {
    auto IsKnown = [&](const Value &V) {
      return V.term() && (!M.Regions.isInKernel() || !V.Number->hasOpaque());
    };
    if (!IsKnown(A) || !IsKnown(B))
      return opaqueFrom(M, A, B);
  } else if (A.isPointer() || B.isPointer()) {
    return onPointer(M, I, A, B);
  }
  const Term *Result =
      M.Solver.compute(M.Now.Path, Operator, I.Type, M.Reads.termOf(A, I.Type),
                       M.Reads.termOf(B, I.Type));
  if ((Operator == Less || Operator == LessOrEqual) && Result->isConstant() &&
      A.term() && B.term() && !I.Type.isFloat())
    noteIdleGuard(M, Operator, A.Number, B.Number);
  bool HasEight = (A.Counts.countsBytes() ? B : A).asInteger() == 8;
  Units Counts = combine(Operator, A.Counts, B.Counts, HasEight);
  for (const Value *Each : {&A, &B})
    if (int64_t Factor = Each->asInteger().value_or(0);
        Operator == Multiply && Factor > 1 && Factor <= 16)
      Counts.LastFactor = Factor;
  Counts.Derived = deriveBinary(M, I, A, B, Result);
  return Value::number(Result, Counts);
}

Value conversion(Machine &M, const Value &V, ScalarType From, ScalarType To) {
  if (!To)
    return Value::opaque();
  if (V.isPointer()) {
    if (To.Bits < 64)
      markInspected(V);
    return To.isFloat() ? Value::opaque() : M.Reads.typed(V, To);
  }
  bool HasFloat = From.isFloat() || To.isFloat();
  if (!V.is(Kind::Number) ||
      (HasFloat && M.Regions.isInKernel() && V.Number->hasOpaque())) {
    Value Unknown = V.is(Kind::Opaque) && !HasFloat ? Value::opaque(V.From)
                                                    : opaqueFrom(M, V, V);
    Unknown.Counts = V.Counts;
    return M.Reads.typed(Unknown, To);
  }
  if (!HasFloat) {
    Value Fitted =
        Value::number(M.Solver.fit(M.Now.Path, V.Number, To), V.Counts);
    Fitted.Counts.Derived = deriveConversion(M, V, From, To, Fitted.Number);
    return Fitted;
  }
  const Term *Result = M.Terms.convert(V.Number, From, To);
  if (Result->is(Term::Kind::Wrap))
    Result = M.Solver.fit(M.Now.Path, Result->Operands[0], To, To.isSigned());
  return Value::number(Result,
                       {.Depth = V.Counts.Depth, .From = V.Counts.From});
}

Value difference(Machine &M, const Value &A, const Value &B, int64_t Stride) {
  Value First = M.Reads.feasible(A), Second = M.Reads.feasible(B);
  if (First.isNull() && Second.isNull())
    return First;
  if (!First.target() || First.target() != Second.target() ||
      First.Target->IsSummary)
    return M.Reads.typed(
        M.Values.anything({Reason::Arithmetic, {}, M.Stack.here()}), Int64Type);
  return Value::number(
      M.Terms.apply(Divide, M.Terms.subtract(First.Number, Second.Number),
                    M.Terms.constant(Stride)));
}

Value element(Machine &M, const Instruction &I, const Value &Base,
              const Value &Index) {
  const Term *Bytes =
      M.Terms.scale(asOffset(M, Index.isPointer() ? Value::opaque() : Index,
                             M.Stack.Top->code().typeOf(I.B)),
                    I.Number);
  return M.Values.map(M.Reads.asAddress(Base), [&](Value &Option) {
    if (Wide Begin = Option.Number->Number,
        End = Begin + Wide{I.Size} * I.Number;
        I.Size != 0 && Option.Number->isConstant() && !Bytes->isConstant() &&
        Begin >= 0 && End <= UINT32_MAX) {
      Option.ArrayBegin = Begin;
      Option.ArrayEnd = End;
    }
    Option.Number = M.Terms.add(Option.Number, Bytes);
    Option.Counts.Derived = deriveElement(M, Option, Index);
  });
}

} // namespace culint
