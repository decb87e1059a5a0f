#include "Exec/ValuePool.h"

#include <numeric>

namespace culint {

using Kind = Value::Kind;

/// darknet has some 30 kinds of layer, each with its own buffers.
static constexpr size_t MaxOptions = 64;
/// Past this, a points-to set no longer says when it is which option.
static constexpr size_t MaxGuardedOptions = 12;
/// No region is this large.
static constexpr Wide FarOffset = Wide{1} << 44;

Value ValuePool::addressOf(Region &Target, Side Taken) {
  Value V{.K = Kind::Address, .Taken = Taken, .Number = Terms.Zero};
  V.Target = &Target;
  return V;
}

Value ValuePool::dataFrom(const Term *Source) {
  if (!Source || Source->varies(Unclear))
    return anyData();
  Source = Source->Varies == 0 ? Terms.Zero : Source;
  const OpaqueSource *&Known = DataSources[Source];
  if (!Known) {
    OpaqueSource New = Data;
    New.Gives.Source = Source;
    Known = Terms.keep(New);
  }
  return Value::opaque(Known);
}

Value ValuePool::choose(ArrayRef<Value> Options, bool HasExactGuards) {
  assert(!Options.empty() && "a value must be something");
  if (Options.size() == 1) {
    Value Only = Options.front();
    Only.Guard = nullptr;
    return Only;
  }
  Value Result{.K = Kind::PointsToSet,
               .HasExactGuards = HasExactGuards,
               .OptionCount = static_cast<uint32_t>(Options.size())};
  Terms.Effort += 8 * Options.size();
  Result.Options = Terms.keepAll(Options).data();
  return Result;
}

const Term *ValuePool::offsetCovering(const Term *A, const Term *B, Reason Why,
                                      bool KeepsBounds) {
  Polynomial First(A), Second(B);
  auto Stride = static_cast<int64_t>(Second.Constant - First.Constant);
  for (const auto &Each :
       llvm::concat<Polynomial::Addend>(First.Addends, Second.Addends))
    Stride = std::gcd(Stride, static_cast<int64_t>(Each.Factor));
  Stride = std::abs(Stride);
  if (Stride == 0)
    return A;
  Bounds All = A->Range.join(B->Range).meet({-FarOffset, FarOffset});
  if (!KeepsBounds || All.isEmpty())
    All = {All.Min < 0 ? -FarOffset : 0, FarOffset};
  Wide Rest = First.Constant - floorDivide(First.Constant, Stride) * Stride;
  Bounds Steps{floorDivide(All.Min - Rest, Stride),
               ceilDivide(All.Max - Rest, Stride)};
  return Terms.add(Terms.constant(Rest), Terms.unknown({Why}, Steps), Stride);
}

/// Where \p New and an old option are in one region, \p IsOld tells them apart
/// if it is not null.
void ValuePool::addOption(SmallVector<Value, 4> &Options, Value New,
                          const Term *IsOld, Reason Why) {
  if (!New.isPointer() && !New.isNull()) {
    const Term *Guard = New.Guard;
    New = New.is(Kind::Opaque) ? Value::opaque(New.From) : Value::opaque();
    New.Guard = Guard;
  }
  Terms.Effort += 4 + Options.size() / 2;
  for (Value &Old : Options) {
    if (Old.K != New.K || (Old.is(Kind::Address) && (Old.Target != New.Target ||
                                                     Old.Taken != New.Taken ||
                                                     Old.Window != New.Window)))
      continue;
    Old.Guard =
        Old.Guard && New.Guard ? Terms.either(Old.Guard, New.Guard) : nullptr;
    if (Old.Number == New.Number)
      return;
    Old.Number = IsOld ? Terms.select(IsOld, Old.Number, New.Number)
                       : offsetCovering(Old.Number, New.Number, Why,
                                        /*KeepsBounds=*/true);
    if (Old.ArrayBegin != New.ArrayBegin || Old.ArrayEnd != New.ArrayEnd)
      Old.ArrayBegin = Old.ArrayEnd = 0;
    return;
  }
  if (Options.size() < MaxOptions || !New.isPointer())
    return Options.push_back(New);
  Dropped.push_back(New.Target);
  addOption(Options, anything({Reason::Budget}), IsOld, Why);
}

/// What is left of two values that are no pointers, and are not both numbers.
static const OpaqueSource *commonSource(const Value &A, const Value &B) {
  auto IsUnknown = [](const Value &V) {
    return V.is(Kind::Opaque) && V.From &&
           V.From->Gives.K == FreeVariable::Kind::Unknown;
  };
  auto IsData = [](const Value &V) {
    return V.is(Kind::Opaque) && V.From &&
           V.From->Gives.K == FreeVariable::Kind::Data;
  };
  auto IsUnclearData = [](const Value &V) {
    return V.is(Kind::Opaque) && V.From &&
           V.From->Gives.K == FreeVariable::Kind::Data && !V.From->Gives.Source;
  };
  for (auto Is : {+IsUnknown, +IsUnclearData, +IsData})
    for (const Value *Each : {&A, &B})
      if (Is(*Each))
        return Each->From;
  return nullptr;
}

Value ValuePool::select(const Term *IsFirst, const Value &A, const Value &B) {
  if (B.is(Kind::Unset) || A.is(Kind::Unset) || A == B)
    return A.is(Kind::Unset) ? B : A;
  if (A.is(Kind::Number) && B.is(Kind::Number))
    return Value::number(Terms.select(IsFirst, A.Number, B.Number),
                         A.isNull()   ? B.Counts
                         : B.isNull() ? A.Counts
                                      : join(A.Counts, B.Counts));
  if (!A.isPointer() && !B.isPointer()) {
    Value Either = merge(A, B, Reason::Branch);
    const Term *Source = Either.From ? Either.From->Gives.Source : nullptr;
    // The branch has a part in how it differs between threads.
    return Source && (IsFirst->Varies & ~Source->Varies) != 0 ? anyData()
                                                              : Either;
  }
  bool IsGuarded = A.options().size() + B.options().size() <= MaxGuardedOptions,
       IsExact = IsGuarded;
  SmallVector<Value, 4> Options;
  for (const Value *Each : {&A, &B}) {
    IsExact &= !Each->is(Kind::PointsToSet) || Each->HasExactGuards;
    const Term *Way = Each == &A ? IsFirst : Terms.negate(IsFirst);
    for (Value Option : Each->options()) {
      Option.Guard = !IsGuarded     ? nullptr
                     : Option.Guard ? Terms.all({Way, Option.Guard})
                                    : Way;
      if (Option.Guard != Terms.Zero)
        addOption(Options, Option, IsFirst, Reason::Branch);
    }
  }
  return Options.empty() ? A : choose(Options, IsExact);
}

Value ValuePool::merge(const Value &A, const Value &B, Reason Why) {
  if (B.is(Kind::Unset) || A.is(Kind::Unset) || A == B)
    return A.is(Kind::Unset) ? B : A;
  if (!A.isPointer() && !B.isPointer()) {
    const OpaqueSource *From = commonSource(A, B);
    Value Either = From                     ? Value::opaque(From)
                   : Why == Reason::Element ? Value::opaque(&Element)
                                            : anything({Why});
    if (A.is(Kind::Number) && B.is(Kind::Number))
      Either.Counts = join(A.Counts, B.Counts);
    return Either;
  }
  SmallVector<Value, 4> Options;
  for (const Value *Each : {&A, &B})
    for (Value Option : Each->options()) {
      Option.Guard = nullptr;
      addOption(Options, Option, nullptr, Why);
    }
  return A.is(Kind::PointsToSet) && ArrayRef(Options) == A.options()
             ? A
             : choose(Options, /*HasExactGuards=*/false);
}

Value ValuePool::forAnyElement(const Value &V) {
  auto IsSameInEach = [](const Term *T) {
    return (T->Kinds &
            ~(1U << llvm::to_underlying(FreeVariable::Kind::Input))) == 0;
  };
  if (V.is(Kind::Opaque))
    return Value::opaque(commonSource(V, V) ? V.From : &Data);
  if (!V.isPointer()) {
    if (V.is(Kind::Unset) || IsSameInEach(V.Number))
      return V;
    Value Some = Value::opaque(
        V.Number->has(FreeVariable::Kind::Unknown) ? &Element : &Data);
    Some.Counts = V.Counts;
    return Some;
  }
  SmallVector<Value, 4> Options(V.options());
  for (Value &Option : Options) {
    Option.Guard = nullptr;
    if (Option.isPointer() && !IsSameInEach(Option.Number))
      Option.Number = offsetCovering(Option.Number, Option.Number,
                                     Reason::Element, /*KeepsBounds=*/true);
  }
  return ArrayRef(Options) == V.options()
             ? V
             : choose(Options, /*HasExactGuards=*/false);
}

Value ValuePool::map(const Value &V, function_ref<void(Value &)> Change) {
  if (!V.is(Kind::PointsToSet)) {
    Value Only = V;
    if (Only.isPointer())
      Change(Only);
    return Only;
  }
  SmallVector<Value, 4> Options(V.options());
  for (Value &Option : Options)
    if (const Term *Guard = Option.Guard; Option.isPointer()) {
      Change(Option);
      Option.Guard = Guard;
    }
  return choose(Options, V.HasExactGuards);
}

Value ValuePool::withStep(const Value &V, Step Next) {
  if (!V.isPointer() || !Next.Where)
    return V;
  return map(V, [&](Value &Option) {
    Next.Previous = Option.Trace;
    Next.IsInner = !Option.isAtStart();
    Option.Trace = Terms.keep(Next);
  });
}

Value ValuePool::advance(const Value &Address, const Term *Bytes) {
  return map(Address, [&](Value &Option) {
    Option.Number = Terms.add(Option.Number, Bytes);
  });
}

Cause causeOf(const Term *T) {
  const Term *Found = nullptr;
  for (auto Wanted : {FreeVariable::Kind::Unknown, FreeVariable::Kind::Data,
                      FreeVariable::Kind::Input, FreeVariable::Kind::Iteration})
    if (!Found && T->has(Wanted))
      Found = findVariable(
          T, [&](const Term &Each) { return Each.Variable->K == Wanted; });
  return Found ? Found->Variable->Why : Cause();
}

Cause causeOf(const Value &V) {
  for (const Value &Option : V.options()) {
    if (Option.is(Kind::Opaque) && Option.From)
      return Option.From->Gives.Why;
    if (Option.is(Kind::Unset))
      return {Reason::Uninitialised};
    if (Option.is(Kind::Number) && !Option.isNull())
      return causeOf(Option.Number);
    if (Option.target() && Option.Target->Base)
      return causeOf(Option.Target->Base);
  }
  return {V.is(Kind::PointsToSet) ? Reason::Branch : Reason::Arithmetic};
}

} // namespace culint
