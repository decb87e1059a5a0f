#include "Exec/OpaqueReads.h"

#include "Exec/Tensors.h"
#include "Link/CodeCache.h"

namespace culint {

using Kind = Value::Kind;
using VariableKind = FreeVariable::Kind;

const Term *OpaqueReads::propertyOf(const DeviceProperty &Property) {
  const Term *&Known = Properties[&Property];
  if (!Known)
    Known =
        Values.Terms.variable({.K = VariableKind::Input,
                               .Spelling = Name(Property.Member),
                               .Usual = Property.Usual,
                               .Why = {Reason::Caller, Name(Property.Member)}},
                              {Property.Min, Property.Max});
  if (Property.Member == PageableAccessMember)
    PageableAccess = Known;
  return Known;
}

Region &OpaqueReads::regionAt(const Term *Address, const OpaqueSource *From,
                              uint64_t Key) {
  if (Address->equals(0))
    return *(Null ? Null : Null = &Regions.newRegion(Region::Kind::Null));
  if (Region *Known = Pointees.lookup(Address))
    return *Known;
  bool IsFromCaller = From && From->IsFromCaller;
  OpaqueSource Inner{
      .Gives = {.K = IsFromCaller ? From->Gives.K : VariableKind::Unknown,
                .Why = causeOf(Address)},
      .Key = Key,
      .IsFromCaller = IsFromCaller,
      .PointsInto = From ? From->PointsInto : Memory::Unknown};
  Contents Initially(Values.newBytes(Inner));
  Initially.HasEscaped = !IsFromCaller;
  Region &New = Regions.allocate(Inner.PointsInto, Initially);
  New.Base = Address;
  New.Key = Key;
  New.IsOlder = true;
  New.Born = nullptr;
  if (IsFromCaller)
    New.NextChild = std::exchange(From->FirstChild, &New);
  return *(Pointees[Address] = &New);
}

Value OpaqueReads::asTyped(const Term *Variable, const OpaqueSource *From,
                           uint64_t Key, ScalarType Type) {
  if (Type.isPointer() && !Variable->isConstant())
    return Values.addressOf(regionAt(Variable, From, Key),
                            Regions.isInKernel() ? Side::Device : Side::Host);
  return Value::number(Solver.fit(Now.Path, Variable, Type));
}

static const Term *newVariable(TermPool &Terms, FreeVariable Is,
                               const OpaqueSource *From, ScalarType Type,
                               Bounds Known = {}) {
  Is.IsPointer = Type.isPointer();
  Is.Float = Type.isFloat() ? Type : ScalarType();
  Bounds Range =
      Bounds::of(Type).meet(From ? From->Range : Bounds()).meet(Known);
  return Terms.variable(Is, Range.isEmpty() ? Bounds::of(Type) : Range);
}

Value OpaqueReads::typed(const Value &V, ScalarType Type) {
  if (V.isPointer() || !Type) {
    bool Fits = !Type || Type.Bits == 64 || V.ifAlways([](const Value &Option) {
      return Option.Window != Memory::Unknown ||
             (Option.target() && Option.Target->K == Region::Kind::Handle);
    });
    return Fits ? V : Value::number(termOf(V, Type));
  }
  if (V.is(Kind::Number)) {
    const Term *Known = V.Number;
    if (Known->is(Term::Kind::Select))
      Known = Solver.simplify(Now.Path, Known);
    return Value::number(Solver.fit(Now.Path, Known, Type,
                                    Type.isSigned() && Type.Bits >= 32 &&
                                        Known->IsOpenEnded &&
                                        Known->Range.Min < 0),
                         V.Counts);
  }
  // A kernel's floats are its data, and are not worth a variable each.
  if (Type.isFloat() && Regions.isInKernel())
    return V.is(Kind::Opaque) ? Value::opaque(V.From) : Value::opaque();
  const OpaqueSource *From = V.is(Kind::Opaque) ? V.From : nullptr;
  FreeVariable New = From ? From->Gives : FreeVariable{.Why = causeOf(V)};
  bool IsInput = New.K == VariableKind::Input;
  // An input is a place in its source, and this has lost its place.
  if (IsInput && !V.Number)
    New.K = VariableKind::Unknown;
  uint64_t Key = IsInput && V.Number ? extendKey(From->Key, 0) : 0;
  const Term *Variable = Key ? Inputs.lookup(Key) : nullptr;
  if (!Variable)
    Variable = newVariable(Values.Terms, New, From, Type);
  if (Key)
    Inputs[Key] = Variable;
  Value Result = asTyped(Variable, From, Key, Type);
  Result.Counts = V.Counts;
  return Result;
}

const Term *OpaqueReads::termOf(const Value &V, ScalarType Type) {
  TermPool &Terms = Values.Terms;
  if (V.is(Kind::Number))
    return V.Number;
  if (V.is(Kind::Address)) {
    Region &R = *V.Target;
    const Term *&Start = Addresses[&R];
    if (!Start)
      Start = R.K == Region::Kind::Null ? Terms.Zero
              : R.Base
                  ? R.Base
                  : Terms.unknown({Reason::Arithmetic}, {1, Wide{1} << 56});
    return Terms.wrap(Terms.add(Start, V.Number), Type ? Type : SizeType);
  }
  const OpaqueSource *From = V.is(Kind::Opaque) ? V.From : nullptr;
  FreeVariable New = From ? From->Gives : FreeVariable{.Why = causeOf(V)};
  if (New.K == VariableKind::Input)
    New.K = VariableKind::Unknown;
  return newVariable(Terms, New, From, Type);
}

Value OpaqueReads::feasible(const Value &V) {
  if (!V.is(Kind::PointsToSet))
    return V;
  SmallVector<Value, 4> Options;
  for (const Value &Option : V.options())
    if (!Option.Guard || Solver.decide(Now.Path, Option.Guard) != false)
      Options.push_back(Option);
  return Options.empty() || Options.size() == V.OptionCount
             ? V
             : Values.choose(Options, V.HasExactGuards);
}

Value OpaqueReads::asAddress(const Value &V) {
  if (V.isPointer())
    return feasible(V);
  if (!V.is(Kind::Number))
    return typed(V, ScalarType::pointer());
  // An integer that was loaded as one, such as a CUdeviceptr, plus an offset.
  TermPool &Terms = Values.Terms;
  const Term *Start = V.Number;
  if (const Term *Exact = Terms.withoutWraps(Start);
      Exact->is(Term::Kind::Sum)) {
    Polynomial Parts(Exact);
    for (auto [Monomial, Factor] : llvm::reverse(Parts.Addends))
      if (Factor == 1 && Monomial->Range.Max >= INT64_MAX)
        Start = Monomial;
  }
  Value Address = Values.addressOf(regionAt(Start, nullptr, 0), Side::Host);
  Address.Number = Start == V.Number
                       ? Terms.Zero
                       : Terms.subtract(Terms.withoutWraps(V.Number), Start);
  return Address;
}

Value OpaqueReads::materialise(const Value &Fill, const Region &In,
                               const Place &At, const Request &Wanted) {
  TermPool &Terms = Values.Terms;
  const OpaqueSource *From = Fill.is(Kind::Opaque) ? Fill.From : nullptr;
  FreeVariable New = From ? From->Gives : FreeVariable{.Why = causeOf(Fill)};
  bool IsShared = Regions.isInKernel() && !In.isThreadPrivate() &&
                  !In.IsDescriptor &&
                  !(In.Variable && In.Variable.S->In == Space::Constant);
  const Term *Offset =
      At.Offset ? At.Offset : Terms.constant(At.Bits.First >> 3);
  if (Fill.Number)
    Offset = Terms.add(Offset, Fill.Number);
  bool IsInput = New.K == VariableKind::Input && Fill.Number &&
                 Offset->isConstant() && !IsShared;
  if (IsShared && In.In == Memory::Shared)
    New = {.Why = {Reason::OtherThread, In.Variable.S->Spelling,
                   In.Variable.S->Where}};
  else if (!IsInput && (IsShared || New.K == VariableKind::Input))
    New = {.K = VariableKind::Data,
           .Why = Wanted.Type.isPointer() ? New.Why : Cause{Reason::Data}};
  bool IsConstant = In.Variable && In.Variable.S->In == Space::Constant;
  if (Regions.isInKernel() &&
      (IsShared || IsConstant || (Fill.Number && From && From->IsOfHost))) {
    New.Source =
        In.Base && In.Base->Varies != 0 ? Terms.add(Offset, In.Base) : Offset;
    New.IsFunctionOfSource = true;
  }
  if (Wanted.Type.isFloat() && Regions.isInKernel())
    return New.IsFunctionOfSource ? Values.dataFrom(New.Source)
                                  : Value::opaque(From);

  uint64_t Identity = extendKey(
      Fill.Number ? reinterpret_cast<uintptr_t>(From)
                  : Regions.contentsOf(In).Version,
      Fill.Number && !IsShared ? 0
                               : uint64_t{In.Serial} << 32 | In.DeviceWrites);
  auto [Known, IsNew] = Variables.try_emplace(
      {Identity, Offset, At.Bits.Size << 3 | Wanted.FirstBit});
  uint64_t Key =
      IsInput ? extendKey(From->Key, 8 * static_cast<int64_t>(Offset->Number) +
                                         Wanted.FirstBit)
              : 0;
  if (IsNew) {
    const DeviceProperty *Property =
        (IsInput && From->HasProperties) ||
                Wanted.Member.str() == PageableAccessMember
            ? findProperty(Wanted.Member.str(), Wanted.Element)
            : nullptr;
    if (IsInput && From->HasProperties && !Property)
      New = {.Why = From->Gives.Why};
    if (IsInput && Wanted.Member)
      New.Spelling =
          !Wanted.IsElement
              ? Wanted.Member
              : Name(formatv("{0}[{1}]", Wanted.Member.str(), Wanted.Element)
                         .str());
    if (IsInput && In.Base && In.Base->is(Term::Kind::Variable))
      New.Owner = In.Base;
    Bounds Range = In.IsDescriptor && Offset->isConstant()
                       ? describeTensorMember(In, Offset->Number, New)
                       : Bounds();
    Known->second = Property
                        ? propertyOf(*Property)
                        : newVariable(Terms, New, From, Wanted.Type, Range);
    if (IsInput)
      Inputs[Key] = Known->second;
  }
  Value Result = asTyped(Known->second, From, Key, Wanted.Type);
  Result.Counts = Fill.Counts;
  return Result;
}

/// `sizes[i]` as a choice by `i`, if that is a short table of known numbers. A
/// loop over block sizes is often too long to unroll.
static std::optional<Value> lookUp(const Contents &Table, const Place &At,
                                   ValuePool &Values) {
  constexpr int64_t MaxEntries = 12;
  const Span &All = At.Bits;
  if (!At.Offset || At.Offset->hasOpaque() ||
      (All.Last - All.First) / All.Stride >= MaxEntries)
    return std::nullopt;
  Value Result;
  for (int64_t Bit = All.Last; Bit >= All.First; Bit -= All.Stride) {
    Value Entry = Table.read({Span::exactly(Bit, All.Size)}, Values);
    if (!Entry.asInteger())
      return std::nullopt;
    Result = Values.select(
        Values.Terms.equal(At.Offset, Values.Terms.constant(Bit / 8)), Entry,
        Result);
  }
  return Result;
}

Value OpaqueReads::loadOption(const Value &Option, const Request &Wanted) {
  if (!MemoryModel::isFollowed(Option))
    return Option.target() && !Option.Target->Base
               ? Values.anyData()
               : Values.anything(causeOf(Option));
  Region &From = *Option.Target;
  Place At = Regions.placeOf(
      Option, Wanted.Bits ? Wanted.Bits : Wanted.Type.Bits, Wanted.FirstBit);
  if (!Regions.isInKernel() && Wanted.Type && !Wanted.Type.isFloat() &&
      !Wanted.Type.isPointer())
    if (std::optional<Value> Entry =
            lookUp(Regions.contentsOf(From), At, Values))
      return *Entry;
  Value Held = Regions.contentsOf(From).read(At, Values);
  WasUnset = Held.is(Kind::Unset);
  if (Held.isPointer())
    return Held;
  if (Held.is(Kind::Number) && Regions.isInKernel() &&
      !From.isThreadPrivate()) {
    if (From.In == Memory::Shared)
      Held = {};
    else
      Regions.noteKernelRead(From, At.Bits);
  }
  return Held.is(Kind::Number) || !Wanted.Type
             ? Held
             : materialise(Held, From, At, Wanted);
}

Value OpaqueReads::load(const Value &Address, const Request &Wanted) {
  Value Result;
  WasUnset = false;
  for (const Value &Option : llvm::reverse(Address.options())) {
    if (Option.isNull())
      continue;
    Value Own = loadOption(Option, Wanted);
    Result = Address.HasExactGuards
                 ? Values.select(Option.Guard, Own, Result)
                 : Values.merge(Own, Result, Reason::Element);
  }
  if (Result.is(Kind::Opaque))
    Result.Number = nullptr;
  return feasible(typed(Result, Wanted.Type));
}

} // namespace culint
