#include "Program/Value.h"

#include "llvm/ADT/APSInt.h"

#include <numeric>

namespace culint {

using Kind = Value::Kind;

static constexpr size_t MostOptions = 16;

const Value *Value::ifAlways(function_ref<bool(const Value &)> Holds) const {
  const Value *First = nullptr;
  for (const Value &Option : options()) {
    if (Option.isNull())
      continue;
    if (!Holds(Option))
      return nullptr;
    First = First ? First : &Option;
  }
  return First;
}

bool Value::operator==(const Value &Other) const {
  if (K != Other.K || Number != Other.Number)
    return false;
  if (is(Kind::Choice))
    return options() == Other.options();
  return Taken == Other.Taken && Stride == Other.Stride &&
         Count == Other.Count && In == Other.In && Window == Other.Window &&
         (is(Kind::Function) || is(Kind::VTable) ? Named == Other.Named
                                                 : Target == Other.Target);
}

bool Value::countsElementsOf(const Value &Bytes, uint32_t ElementSize) const {
  if (K != Bytes.K || Stride != 0 || Number == 0 || ElementSize < 2)
    return false;
  if (is(Kind::Integer))
    return Bytes.Number % ElementSize == 0 &&
           Bytes.Number / ElementSize == Number;
  return is(Kind::Unknown) && Bytes.byteUnit() == ElementSize &&
         Bytes.Number == Number;
}

void lose(const Value &V) {
  for (const Value &Option : V.options())
    if (Option.is(Kind::Address))
      Option.Target->IsLost = true;
}

/// Lets \p Address lie any multiple of \p Bytes further on as well.
static void spread(Value &Address, int64_t Bytes) {
  int64_t Stride = std::gcd(int64_t{Address.Stride}, Bytes);
  if (Stride == 0)
    return;
  Address.Stride = Stride > UINT32_MAX ? 1 : Stride;
  Address.Count = 0;
  Address.Number = llvm::mod(Address.Number, int64_t{Address.Stride});
}

static bool isBounded(const Value &Address) {
  return Address.Stride == 0 || Address.Count != 0;
}

/// Lets \p Address be \p Other as well.
static void stretch(Value &Address, const Value &Other,
                    ValuePool::Offsets How) {
  auto Last = [](const Value &V) {
    return V.Number + int64_t{V.Stride} * (V.Count - 1);
  };
  int64_t Step = std::gcd(Other.Number - Address.Number, int64_t{Other.Stride});
  int64_t First = std::min(Address.Number, Other.Number),
          Reach = std::max(Last(Address), Last(Other)) - First;
  bool StaysBounded = How == ValuePool::Offsets::KeepBounds &&
                      isBounded(Address) && isBounded(Other);
  spread(Address, Step);
  if (StaysBounded && Address.Stride != 0 && Reach < UINT32_MAX) {
    Address.Number = First;
    Address.Count = Reach / Address.Stride + 1;
  }
}

/// Where paths meet, a sample stays only if both have it.
static Value withCommonSample(Value Joined, const Value &A, const Value &B) {
  if (A.Sampled != Sampling::None || B.Sampled != Sampling::None)
    Joined.setSample(A.sample() == B.sample() ? A.sample() : std::nullopt,
                     std::max(A.Sampled, B.Sampled));
  Joined.IsFirstTwin = A.IsFirstTwin && B.IsFirstTwin;
  return Joined;
}

static void addOption(SmallVector<Value, 4> &Options, Value New,
                      ValuePool::Offsets How) {
  if (!New.isPointer() && !New.isNull())
    New = Value();
  for (Value &Old : Options) {
    bool IsInSameObject = Old.is(Kind::Address) && New.is(Kind::Address) &&
                          Old.Target == New.Target && Old.Taken == New.Taken &&
                          Old.Window == New.Window;
    if (IsInSameObject)
      Old = withCommonSample(Old, Old, New);
    if (Old == New)
      return;
    if (IsInSameObject)
      return stretch(Old, New, How);
  }
  if (Options.size() < MostOptions || !New.isPointer())
    return Options.push_back(New);
  // One more function of a long table says nothing new.
  if (New.is(Kind::Function) && llvm::any_of(Options, [&](const Value &Old) {
        return Old.is(Kind::Function) && Old.Taken == New.Taken &&
               Old.In == New.In;
      }))
    return;
  lose(New);
  addOption(Options, Value(), How);
}

Value ValuePool::choose(ArrayRef<Value> Options) {
  if (Options.size() == 1)
    return Options.front();
  Value Result = Value::of(Kind::Choice, Options.size());
  Result.Options = Options.copy(Arena).data();
  return Result;
}

Value ValuePool::join(const Value &A, const Value &B, Offsets How) {
  if (B.is(Kind::Unset))
    return A;
  if (A == B)
    return A.Sampled == Sampling::None && !A.IsFirstTwin
               ? A
               : withCommonSample(A, A, B);
  if (A.is(Kind::Unset))
    return B;
  if (!A.isPointer() && !B.isPointer()) {
    Value Either;
    Either.Stride = A.Stride == B.Stride ? A.Stride : 0;
    return withCommonSample(Either, A, B);
  }
  SmallVector<Value, 4> Options;
  for (const Value *Each : {&A, &B})
    for (const Value &Option : Each->options())
      addOption(Options, Option, How);
  return A.is(Kind::Choice) && ArrayRef(Options) == A.options()
             ? A
             : choose(Options);
}

Value ValuePool::map(const Value &V, function_ref<void(Value &)> Change) {
  SmallVector<Value, 4> Options(V.options());
  for (Value &Option : Options)
    if (Option.isPointer())
      Change(Option);
  return choose(Options);
}

Value ValuePool::withStep(const Value &V, Step Next) {
  if (!V.isPointer() || !Next.Where)
    return V;
  return map(V, [&](Value &Option) {
    Next.Previous = Option.Trace;
    Option.Trace = keep(Next);
  });
}

Value ValuePool::advance(const Value &Address, const Value &Index,
                         int64_t Stride, uint32_t Count) {
  if (!Address.isPointer())
    return {};
  // No object is this large, and no sum of offsets below it overflows.
  constexpr int64_t Far = int64_t{1} << 40;
  int64_t Bytes = 0;
  std::optional<int64_t> Steps =
      Index.isPointer() ? std::nullopt : Index.sample();
  bool HasBytes = Steps && !llvm::MulOverflow(*Steps, Stride, Bytes) &&
                  Bytes < Far && Bytes > -Far;
  return map(Address, [&](Value &Option) {
    std::optional<int64_t> From = HasBytes ? Option.sample() : std::nullopt;
    if (!Option.is(Kind::Address)) {
      Option = Value();
    } else if (Index.is(Kind::Integer) && HasBytes) {
      Option.Number += Bytes;
    } else if (Count != 0 && Option.Stride == 0 && Stride < UINT32_MAX) {
      Option.Stride = Stride;
      Option.Count = Count;
    } else {
      spread(Option, Stride);
    }
    if (Option.Stride != 0)
      Option.setSample(From ? std::optional(*From + Bytes) : std::nullopt,
                       std::max(Option.Sampled, Index.Sampled));
  });
}

static std::optional<llvm::APSInt>
apply(BinaryOperator Operator, const llvm::APSInt &A, const llvm::APSInt &B) {
  auto Truth = [](bool Holds) { return llvm::APSInt::get(Holds); };
  using enum BinaryOperator;
  if (((Operator == Divide || Operator == Remainder) && B.isZero()) ||
      ((Operator == ShiftLeft || Operator == ShiftRight) &&
       B.uge(A.getBitWidth())))
    return std::nullopt;
  switch (Operator) {
  case Add:
    return A + B;
  case Subtract:
    return A - B;
  case Multiply:
    return A * B;
  case Divide:
    return A / B;
  case Remainder:
    return A % B;
  case ShiftLeft:
    return A << B.getZExtValue();
  case ShiftRight:
    return A >> B.getZExtValue();
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Equal:
    return Truth(A == B);
  case NotEqual:
    return Truth(A != B);
  case Less:
    return Truth(A < B);
  case LessOrEqual:
    return Truth(A <= B);
  }
  return std::nullopt;
}

static Value computeOnPointer(BinaryOperator Operator, const Value &Pointer,
                              const Value &Other, ValuePool &Pool) {
  using enum BinaryOperator;
  if (Operator == Equal || Operator == NotEqual) {
    bool IsNeverNull = llvm::all_of(Pointer.options(), [](const Value &Option) {
      return Option.isPointer() && (!Option.is(Kind::Address) ||
                                    Option.Target->In != Memory::Unknown);
    });
    return IsNeverNull && Other.isNull() ? Value::integer(Operator == NotEqual)
                                         : Value();
  }
  if (Other.isPointer() || Operator > Xor)
    return {};
  if (Operator == Add || Operator == Subtract)
    return Pool.advance(Pointer, Other, Operator == Add ? 1 : -1);
  // Rounding an address, or tagging it, keeps it in its object.
  if (Operator == And && Other.asInteger().value_or(0) < 0)
    return Pool.advance(Pointer, Value(), 1);
  // Other ways to round it give an address that is not followed.
  if (Operator != And && Operator != Remainder)
    lose(Pointer);
  return {};
}

static uint32_t byteUnitOf(BinaryOperator Operator, const Value &A,
                           const Value &B) {
  using enum BinaryOperator;
  // The column in `row * pitch + column` does not make it count elements.
  if (Operator == Add && (A.Stride == Value::Pitch || B.Stride == Value::Pitch))
    return Value::Pitch;
  if (Operator == Add || Operator == Subtract)
    return A.Stride == B.Stride ? A.Stride : 0;
  if (Operator == Divide || Operator == ShiftRight)
    return A.Stride != 0 && B.Stride == 0 ? Value::UnitInDoubt : 0;
  if (Operator != Multiply)
    return 0;
  // `new int[n * sizeof(int)]` is too large, and surely not too small.
  if (A.byteUnit() != 0 && B.byteUnit() != 0)
    return A.byteUnit() == 1 || B.byteUnit() == 1 ? std::max(A.Stride, B.Stride)
                                                  : Value::UnitInDoubt;
  if (A.byteUnit() == 0 && B.byteUnit() == 0)
    return A.Stride | B.Stride;

  const Value &Bytes = A.byteUnit() ? A : B, &Factor = A.byteUnit() ? B : A;
  return Factor.asInteger() == 8 ? Value::UnitInDoubt : Bytes.Stride;
}

/// The same operation on the same numbers gives the same number.
static int64_t identityOf(BinaryOperator Operator, const Value &A,
                          const Value &B) {
  auto Of = [](const Value &V) -> int64_t {
    return V.is(Kind::Integer) ? static_cast<int64_t>(llvm::hash_value(
                                     V.Number / std::max(V.byteUnit(), 1U)))
                               : V.Number;
  };
  auto IsBareSize = [](const Value &V) {
    return V.byteUnit() != 0 && V.asInteger() == V.byteUnit();
  };
  if (Of(A) == 0 || Of(B) == 0 ||
      (Operator != BinaryOperator::Multiply && A.byteUnit() != B.byteUnit()))
    return 0;
  if (Operator == BinaryOperator::Multiply && (IsBareSize(A) || IsBareSize(B)))
    return IsBareSize(A) ? Of(B) : Of(A);
  bool Commutes =
      Operator == BinaryOperator::Add || Operator == BinaryOperator::Multiply;
  return Commutes && Of(A) > Of(B) ? llvm::hash_combine(Operator, Of(B), Of(A))
                                   : llvm::hash_combine(Operator, Of(A), Of(B));
}

static std::optional<int64_t> sampleOf(BinaryOperator Operator, const Value &A,
                                       const Value &B) {
  using enum BinaryOperator;
  std::optional<int64_t> Left = A.sample(), Right = B.sample();
  if ((Left == 0 && Operator >= Multiply && Operator <= And) ||
      (Right == 0 && (Operator == Multiply || Operator == And)))
    return 0;
  // An index starts below any bound that is not known.
  if (!Left && Right == 0 && !B.is(Kind::Integer) && Operator >= Less)
    return 0;
  if (!Left || !Right)
    return std::nullopt;
  std::optional<llvm::APSInt> Result =
      apply(Operator, llvm::APSInt::get(*Left), llvm::APSInt::get(*Right));
  return Result ? std::optional(Result->getExtValue()) : std::nullopt;
}

static bool takesBitsApart(const Instruction &I) {
  auto Operator = static_cast<BinaryOperator>(I.Number);
  return I.Op == Opcode::Convert ? I.Size < 64
                                 : Operator >= BinaryOperator::Divide &&
                                       Operator <= BinaryOperator::Xor;
}

Value compute(const Instruction &I, const Value &A, const Value &B,
              ValuePool &Pool) {
  for (const Value *Operand : {&A, &B})
    for (const Value &Option : Operand->options())
      if (Option.is(Kind::Address) && takesBitsApart(I))
        Option.Target->IsInspected = true;
  if (I.Size == 0 || I.Size > 64)
    return {};
  auto Sized = [&](const Value &V) {
    return llvm::APSInt(llvm::APInt(64, V.Number).trunc(I.Size), !I.isSigned());
  };
  auto Widened = [](const llvm::APSInt &N) {
    return Value::integer(N.extOrTrunc(64).getZExtValue());
  };
  if (I.Op == Opcode::Convert && I.Size == 32 &&
      A.ifAlways([](const Value &V) { return V.Window != Memory::Unknown; }))
    return A;
  if (I.Op == Opcode::Convert) {
    Value Converted = A.is(Kind::Integer)              ? Widened(Sized(A))
                      : I.Size == 64 || !A.isPointer() ? A
                                                       : Value();
    if (A.is(Kind::Integer))
      Converted.Stride = A.Stride;
    Converted.Source = A.Source;
    return Converted;
  }

  auto Operator = static_cast<BinaryOperator>(I.Number);
  // A count that is read at an unknown index may seem to be a pointer beside
  // it.
  if (Operator == BinaryOperator::Multiply && (A.isPointer() || B.isPointer()))
    return compute(I, A.isPointer() ? Value() : A, B.isPointer() ? Value() : B,
                   Pool);
  if (A.isPointer())
    return computeOnPointer(Operator, A, B, Pool);
  if (B.isPointer() && Operator != BinaryOperator::Subtract)
    return computeOnPointer(Operator, B, A, Pool);
  if (B.isPointer())
    return {};
  Value Result;
  if (!A.is(Kind::Integer) || !B.is(Kind::Integer)) {
    Result.Number = identityOf(Operator, A, B);
    Result.setSample(sampleOf(Operator, A, B), std::max(A.Sampled, B.Sampled));
  } else if (std::optional<llvm::APSInt> Known =
                 apply(Operator, Sized(A), Sized(B))) {
    Result = Widened(*Known);
  }
  Result.Stride = byteUnitOf(Operator, A, B);
  Result.Source = A.Source + B.Source;
  Result.Source.IsScaledTwice |= Operator == BinaryOperator::Multiply &&
                                 A.byteUnit() > 1 && B.byteUnit() > 1;
  return Result;
}

} // namespace culint
