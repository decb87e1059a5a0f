// What the primitives of Models/Primitives.def do to values and memory.

#include "Exec/Machine.h"

#include "Exec/Lifetimes.h"
#include "Exec/Placement.h"
#include "Exec/Tensors.h"
#include "Models/LibraryNames.h"

namespace culint {

using Kind = Value::Kind;
using VariableKind = FreeVariable::Kind;

static Cause causeOf(Machine &M, const EffectCall &E,
                     Reason Why = Reason::UnseenCode) {
  return {Why, E.Callee.Spelling, M.Stack.here()};
}

/// The key of a literal's text, or of text that the program is given.
static uint64_t keyOfText(const Value &Pointer) {
  const Region *In = Pointer.target();
  return In && In->Key != 0 && (In->Text || In->Base) &&
                 Pointer.Number->isConstant()
             ? extendKey(In->Key, Pointer.Number->Number)
             : 0;
}

/// What a `value` gives or a `write` leaves. \p Part tells apart the places
/// that one effect writes.
static Value newBytes(Machine &M, const EffectCall &E, unsigned Part = 0) {
  OpaqueSource From{.Gives = {.Why = causeOf(M, E)}};
  if (std::optional<int64_t> Min = E[Operand::Min].asInteger())
    From.Range.Min = *Min;
  if (std::optional<int64_t> Max = E[Operand::Max].asInteger())
    From.Range.Max = *Max;
  Value Of = E[Operand::From];
  SmallVector<const void *, 2> Inspected;
  for (const Value &Option : Of.options())
    if (Option.target())
      Inspected.push_back(Option.Target);
  From.Gives.Inspected = M.Terms.keepAll<const void *>(Inspected);

  if (E.Is.Leaves == Holds::Data) {
    From.Gives = {.K = VariableKind::Data,
                  .Why = {Reason::Data},
                  .Source = Of.target() ? Of.Number : nullptr};
  } else if (E.Is.Leaves == Holds::Uniform) {
    From.Gives = {.K = VariableKind::Data,
                  .Why = {Reason::Data},
                  .Varies = ByBlock,
                  .Source = M.Terms.Zero};
  } else if (E.Is.Leaves == Holds::Polled) {
    From.Gives.Why.Is = Reason::OtherThread;
    From.Gives.Varies = Polled;
  } else if (E.Is.Leaves != Holds::Unknown) {
    // A place that is read again gives an input that the replay could not name.
    From.Key = keyOfText(Of);
    bool IsNamed = From.Key != 0;
    From.Key = IsNamed ? extendKey(From.Key, 0)
                       : extendKey(M.Stack.Top->siteKey(), Part);
    From.HasProperties = E.Is.Leaves == Holds::Properties;
    bool IsLiteral =
        Of.target() && Of.Target->Text && !E.Is.has(Operand::Usual);
    if (!IsLiteral &&
        (IsNamed || From.HasProperties ||
         (M.OpenSummaries == 0 && M.InputSites.insert(From.Key).second))) {
      From.Gives.K = VariableKind::Input;
      From.Gives.Usual = E[Operand::Usual].asInteger();
      From.IsFromCaller = E.does(Primitive::Value);
    } else {
      From.Gives.IsReadAgain = !IsLiteral;
    }
  }
  return M.Values.newBytes(From);
}

static const Term *bytesOf(Machine &M, const EffectCall &E) {
  const Term *Bytes = E[Operand::Bytes].term();
  return Bytes ? M.Solver.simplify(M.Now.Path, Bytes) : nullptr;
}

static Memory memoryOf(Machine &M, const EffectCall &E) {
  if (M.side() == Side::Device)
    return Memory::DeviceHeap;
  if (!E.Is.IsInContainer)
    return E.Is.In;
  // A program may replace operator new, with managed memory for instance.
  Memory In = E.Callee.Declared.Container.In;
  return In == Memory::HostHeap &&
                 M.P.provides(Name(OperatorNewKey), Side::Host)
             ? Memory::Unknown
             : In;
}

static Value tracedFromAllocator(Machine &M, const EffectCall &E,
                                 const Value &V) {
  StringRef By = E.Callee.Spelling.str();
  return M.traced(V, Step::Kind::Allocated,
                  E.Is.IsInContainer ? Name(By.rsplit("::").first)
                                     : E.Callee.Spelling);
}

static Value allocate(Machine &M, const EffectCall &E) {
  Value Bytes = E[Operand::Bytes];
  Contents Initially(E.Is.IsZeroed ? M.Values.integer(0) : Value());
  if (const Term *Pitch = E[Operand::Pitch].term(),
      *Rows = E[Operand::Rows].term();
      Pitch && Rows)
    Initially.Extent =
        M.Terms.keep(Value::number(M.Terms.multiply(Pitch, Rows)));
  else if (Bytes.term() && !E.Is.IsPitched)
    Initially.Extent = M.Terms.keep(Value::number(bytesOf(M, E), Bytes.Counts));
  Region &New = M.Regions.allocate(memoryOf(M, E), Initially);
  New.Key = M.Stack.Top->siteKey();
  New.HasPitch = E.Is.IsPitched;
  New.RowBytes = E.Is.IsPitched ? M.Terms.keep(Bytes) : nullptr;
  New.HasDestructors =
      E.Is.IsInContainer && E.Callee.Declared.Container.RunsCode;
  New.IsOfGraph = M.OpenCaptures != 0 && E.Of.has(Primitive::Enqueue);
  if (E.Is.IsOwned && !New.IsOfGraph)
    acquire(M, New);
  return tracedFromAllocator(M, E, M.Values.addressOf(New, M.side()));
}

/// Of a container from elsewhere, its type still tells where the elements are.
static Value own(Machine &M, const EffectCall &E) {
  Value Bytes = E[Operand::Bytes];
  return M.Values.map(E.subject(), [&](Value &Option) {
    if (!MemoryModel::isFollowed(Option) ||
        (M.side() == Side::Device && E.Is.IsInContainer))
      return;
    Region &Elements = *Option.Target;
    Elements.IsOfTensor |= !E.Is.IsInContainer;
    Elements.HasCurrentStream |= E.Is.HasCurrentStream;
    if (Elements.Base && E.Is.IsInContainer) {
      Elements.In = memoryOf(M, E);
      if (!Option.Trace)
        Option = tracedFromAllocator(M, E, Option);
    }
    const Contents &Old = M.Regions.contentsOf(Elements);
    const Term *Extent =
        Old.HasSpareRoom || Elements.IsSummary ? nullptr : bytesOf(M, E);
    if (Extent != (Old.Extent ? Old.Extent->Number : nullptr))
      M.Regions.edit(Elements).Extent =
          Extent ? M.Terms.keep(Value::number(Extent, Bytes.Counts)) : nullptr;
  });
}

static void forEachRegion(const Value &Pointer,
                          function_ref<void(Region &)> Visit) {
  for (const Value &Option : Pointer.options())
    if (Option.target() && Option.Target->Index)
      Visit(*Option.Target);
}

static Value onDevice(Machine &M, const Value &Symbol) {
  return M.Values.map(Symbol,
                      [](Value &Option) { Option.Taken = Side::Device; });
}

std::pair<Value, Value> endsOfCopy(Machine &M, const EffectCall &Copy) {
  auto EndAt = [&](Operand Which) {
    if (!Copy.Is.has(Which))
      return M.Values.integer(0);
    Value End =
        Copy[Which].isNull() ? Copy[Which] : M.Reads.asAddress(Copy[Which]);
    if (Copy.Is.SymbolEnd != Which)
      return End;
    return M.Values.advance(onDevice(M, End),
                            M.Reads.termOf(Copy[Operand::Offset], SizeType));
  };
  return {EndAt(Operand::Subject), EndAt(Operand::From)};
}

static void copy(Machine &M, const EffectCall &E) {
  auto [To, From] = endsOfCopy(M, E);
  const Term *Size = E.Is.IsPitched ? nullptr : bytesOf(M, E);
  if (Size == M.Terms.Zero)
    return;
  if (E.Is.By == Performer::Caller) {
    use(M, {To, Size, Use::Write});
    use(M, {From, Size, Use::Read});
  }
  if (E.Is.IsPitched || From.isNull())
    return M.Regions.fill(To, Size, M.Values.anyData());
  Contents Bytes = M.Regions.extract(From, Size);
  Step Copied{Step::Kind::Copied, M.Stack.here(), E.Callee.Spelling};
  if (To.target() && To.Target->Variable)
    Copied.Detail = To.Target->Variable.S->Spelling;
  if (E.Is.By != Performer::Container || To.ifAlways(isOnDeviceOnly))
    Bytes.transform(
        [&](const Value &V) { return M.Values.withStep(V, Copied); });
  pasteAndTell(M, To, Size, Bytes);
}

static void fill(Machine &M, const EffectCall &E) {
  const Term *Size = E.Is.IsPitched ? nullptr : bytesOf(M, E);
  Value To = E.Is.By == Performer::Caller
                 ? use(M, {E.subject(), Size, Use::Write})
                 : M.Reads.asAddress(E.subject());
  M.Regions.fill(To, Size,
                 E[Operand::Value].isNull() ? M.Values.integer(0)
                                            : M.Values.anyData());
}

/// The effect's subject, and the arguments that it is also on.
static SmallVector<Passed, 4> subjectsOf(const EffectCall &E) {
  SmallVector<Passed, 4> All(E.rest());
  if (E.Is.has(Operand::Subject))
    All.push_back({E.subject(), E.written(Operand::Subject)});
  if (const Expression *Own = E.Is.find(Operand::Subject);
      Own && Own->Word == "result")
    All.back().Written.ReferentSize = E.Given.ResultBytes;
  return All;
}

/// What the effect says, or else what the argument's type does.
static const Term *sizeOfSubject(Machine &M, const EffectCall &E,
                                 const Passed &Each) {
  if (E.Is.has(Operand::Bytes))
    return bytesOf(M, E);
  // A `char *` is most likely to a string.
  int64_t Size = Each.reach() != 0 || Each.Written.PointeeSize == 1
                     ? Each.reach()
                     : Each.Written.PointeeSize;
  return Size != 0 ? M.Terms.constant(Size) : nullptr;
}

/// That of a library's load or store of one element.
static uint32_t alignmentOf(Machine &M, const EffectCall &E, const Term *Size) {
  bool IsElement = M.side() == Side::Device && !E.Is.has(Operand::Bytes) &&
                   Size && Size->isConstant() && Size->Number <= 16;
  return IsElement && llvm::isPowerOf2_64(Size->Number) ? Size->Number : 1;
}

static void write(Machine &M, const EffectCall &E) {
  SmallVector<Passed, 4> All = subjectsOf(E);
  for (auto [Index, Each] : llvm::enumerate(All)) {
    if (!Each.V.isPointer())
      continue;
    const Term *Size = sizeOfSubject(M, E, Each);
    if (E.Is.By != Performer::Container)
      use(M, {.Address = Each.V,
              .Bytes = Size,
              .How = Use::Write,
              .Alignment = memoryAt(Each.V) == Memory::DeviceStack
                               ? 1
                               : alignmentOf(M, E, Size)});
    Value Bytes = newBytes(M, E, Index);
    // A number that is read is the start of its input, however much follows.
    if (!Size && E.Is.Leaves == Holds::Input)
      Bytes = M.Values.anyData();
    M.Regions.fill(Each.V, Size, Bytes);
  }
}

static void touch(Machine &M, const EffectCall &E) {
  // Only a number's members are known to follow their references too.
  bool IsNumber = E.Is.By == Performer::Caller;
  for (const Passed &Each : subjectsOf(E)) {
    const Term *Size = IsNumber && Each.reach() != 0
                           ? M.Terms.constant(Each.reach())
                           : nullptr;
    if (Each.V.isPointer() && (Each.Written.PointeeSize != 0 || IsNumber))
      use(M, {.Address = Each.V,
              .Bytes = Size,
              .How = IsNumber && Each.Written.PointsToConst ? Use::Read
                     : Size && Each.Written.ReferentSize != 0 &&
                             M.side() == Side::Device
                         ? Use::Write
                         : Use::Unknown,
              .Alignment = alignmentOf(M, E, Size)});
  }
}

static void read(Machine &M, const EffectCall &E) {
  const Term *Size = bytesOf(M, E);
  if (uint32_t Own = E.written(Operand::Subject).PointeeSize; !Size && Own != 0)
    Size = M.Terms.constant(Own);
  if (E.subject().isPointer() && Size != M.Terms.Zero)
    use(M, {.Address = E.subject(),
            .Bytes = Size,
            .How = Use::Read,
            .IsDereference = M.Regions.isInKernel(),
            .Alignment = alignmentOf(M, E, Size)});
}

static void update(Machine &M, const EffectCall &E) {
  uint32_t Size = E.written(Operand::Subject).PointeeSize;
  Size = Size != 0 ? Size : sizeof(int);
  const Term *Bytes = M.Terms.constant(Size);
  M.Regions.write(
      use(M, {.Address = E.subject(),
              .Bytes = Bytes,
              .How = Use::Signal,
              .Scope = E.Is.has(Operand::Scope) ? scopeOf(E[Operand::Scope])
                                                : ThreadScope::Grid,
              .Alignment = alignmentOf(M, E, Bytes)}),
      8 * int64_t{Size}, M.Values.anyData());
}

static Value compareText(Machine &M, const EffectCall &E) {
  Value A = E.subject(), B = E[Operand::From];
  if (A.isAtStart() && B.isAtStart() && A.Target->Text && B.Target->Text)
    return M.Values.integer(A.Target->Text.str().compare(B.Target->Text.str()));
  const Term *Unnamed = nullptr;
  const Term *&Order = keyOfText(A) != 0 && keyOfText(B) != 0
                           ? M.TextOrders[{keyOfText(A), keyOfText(B)}]
                           : Unnamed;
  if (!Order)
    Order = M.Terms.unknown(causeOf(M, E), {-255, 255});
  return Value::number(Order);
}

static Value count(const EffectCall &E) {
  Value Count = E.subject();
  if (E.Is.IsPitched) {
    Count.Counts = {Units::Kind::Pitch};
  } else if (!Count.Counts.countsBytes()) {
    Count.Counts.K = Units::Kind::Elements;
    Count.Counts.ElementSize = E.Callee.Declared.Container.ElementSize;
  }
  return Count;
}

/// The subject if the path leaves it one value, and else the effect's `value`.
static Value settle(Machine &M, const EffectCall &E) {
  const Term *Own = E.subject().term();
  Bounds Known = Own ? M.Solver.boundsOf(M.Now.Path, Own) : Bounds();
  return Known.isPoint() ? M.Values.integer(Known.Min) : E[Operand::Value];
}

static bool isGivenByCaller(const Value &Pointer) {
  return Pointer.target() && Pointer.Target->Base &&
         Pointer.Target->Base->has(VariableKind::Input);
}

static Value attribute(Machine &M, const EffectCall &E) {
  std::optional<int64_t> Asked = E.subject().asInteger();
  const DeviceProperty *Known =
      Asked && *Asked != 0 ? findAttribute(*Asked) : nullptr;
  const Term *Answer = Known ? M.Reads.propertyOf(*Known)
                             : M.Terms.unknown(causeOf(M, E), {0, INT32_MAX});
  if (Known)
    M.Reads.Inputs[M.Stack.Top->siteKey()] = Answer;
  return Value::number(Answer);
}

static void changeRegions(Machine &M, const EffectCall &E) {
  bool IsOne = !E.subject().is(Kind::PointsToSet);
  forEachRegion(E.subject(), [&](Region &R) {
    Contents &Own = M.Regions.edit(R);
    if (E.does(Primitive::Reserve)) {
      Own.HasSpareRoom = true;
      Own.Extent = nullptr;
      return;
    }
    Own.IsRegistered = IsOne && E.does(Primitive::Register);
    R.MayBeRegistered |= E.does(Primitive::Register);
  });
}

static Value applyEffect(Machine &M, const EffectCall &E) {
  switch (E.Is.Does) {
  case Primitive::Value:
    return newBytes(M, E);
  case Primitive::Count:
    return count(E);
  case Primitive::Settle:
    return settle(M, E);
  case Primitive::Assume:
    M.assume(truthOf(M, E.subject()), Assumption::Kind::Check);
    break;
  case Primitive::Tensor:
    forEachRegion(E.subject(), [](Region &R) { R.IsDescriptor = true; });
    return E.subject();
  case Primitive::Measure:
    noteMeasured(E.subject());
    break;
  case Primitive::Given:
    return M.Values.integer(isGivenByCaller(E.subject()));
  case Primitive::Free:
  case Primitive::Destroy:
    release(M, E);
    break;
  case Primitive::ResetDevice:
    resetDevice(M, E);
    break;
  case Primitive::LaunchGraph:
    reviveGraphMemory(M);
    break;
  case Primitive::SetDevice:
    M.HasSetDevice |= !E.subject().isNull();
    break;
  case Primitive::Output:
  case Primitive::InOut:
    if (E.subject().isPointer())
      M.Regions.fill(E.subject(), bytesOf(M, E), M.Values.anyData());
    break;
  case Primitive::Attribute:
    return attribute(M, E);
  case Primitive::Coordinate:
    if (const Launch *Run = M.Stack.launch()) {
      Run->ReadsGridSize |= E.subject().asInteger() >= 9;
      return Value::number(Run->Coordinates[*E.subject().asInteger()]);
    }
    return Value::opaque();
  case Primitive::Text:
    return keyOfText(E.subject()) != 0 ? E.subject()
                                       : M.Values.anything(causeOf(M, E));
  case Primitive::CompareText:
    return compareText(M, E);
  case Primitive::Allocate:
    return allocate(M, E);
  case Primitive::Own:
    return own(M, E);
  case Primitive::Map:
    return M.traced(onDevice(M, E.subject()), Step::Kind::Returned,
                    E.Callee.Spelling);
  case Primitive::ConvertAddress:
    return convertAddress(M, E.subject(), E.Is.In, E.Callee.Spelling);
  case Primitive::TestAddress:
    return testAddress(M, E.subject(), E.Is.In);
  case Primitive::Copy:
    copy(M, E);
    break;
  case Primitive::Fill:
    fill(M, E);
    break;
  case Primitive::Read:
    read(M, E);
    break;
  case Primitive::Write:
    write(M, E);
    break;
  case Primitive::Update:
    update(M, E);
    break;
  case Primitive::Touch:
    touch(M, E);
    break;
  case Primitive::Havoc:
    callUnknown(M, {SmallVector<Passed, 6>(subjectsOf(E))}, CodeKind::Harmless,
                causeOf(M, E));
    break;
  case Primitive::Escape:
    for (const Passed &Each : subjectsOf(E))
      M.Regions.escape(Each.V);
    break;
  case Primitive::Barrier:
  case Primitive::Fence:
  case Primitive::WarpCall:
  case Primitive::Partition:
  case Primitive::Scratch:
  case Primitive::Collective:
  case Primitive::WaitForDependency:
  case Primitive::Trap:
    return runThreadEffect(M, E);
  case Primitive::Wait:
  case Primitive::WaitForDevice:
    if (M.side() == Side::Host)
      M.Regions.startEpoch(M.Now);
    else
      record(M,
             {.K = ThreadEvent::Kind::Barrier, .Scope = ThreadScope::Unknown});
    break;
  case Primitive::Reserve:
  case Primitive::Register:
  case Primitive::Unregister:
    changeRegions(M, E);
    break;
  default:
    break;
  }
  return {};
}

Value runEffect(Machine &M, const Instruction &, const Call &Operands) {
  const Frame &F = *M.Stack.Top;
  EffectCall E{*F.Model->From, *F.Model->Effects[F.position()], *F.Function.S,
               *F.Given};
  for (const Passed &Each : Operands.Arguments)
    E.Operands.push_back(Each.V);
  M.OpenCaptures += E.does(Primitive::BeginCapture);
  M.OpenCaptures -= E.does(Primitive::EndCapture) && M.OpenCaptures != 0;
  if (std::optional<Value> Handle = M.Env.onEffect(E))
    return *Handle;
  return applyEffect(M, E);
}

} // namespace culint
