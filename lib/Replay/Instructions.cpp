#include "Replay/Run.h"

#include "Link/CallPath.h"
#include "Models/Coordinates.h"
#include "Models/LibraryNames.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint::replaying {

using Kind = Concrete::Kind;

static Concrete advance(Concrete Address, std::optional<Wide> Bytes) {
  if (!Bytes || Address.K == Kind::Poison)
    return {};
  Address.Number = wrap(Address.Number + *Bytes, Int64Type);
  return Address;
}

static Concrete binary(const Instruction &I, const Concrete &A,
                       const Concrete &B) {
  using enum BinaryOperator;
  if (I.is(Multiply) && !I.Type.isFloat() &&
      (A.asInteger() == 0 || B.asInteger() == 0))
    return Concrete::integer(0);
  if (!I.Type || A.K == Kind::Poison || B.K == Kind::Poison)
    return {};
  if (A.Target == B.Target &&
      (!A.Target || isComparison(I.binaryOperator()) || I.is(Subtract)))
    return Concrete::integer(compute(
        I.binaryOperator(), A.Target ? Int64Type : I.Type, A.Number, B.Number));
  if (I.is(Equal) || I.is(NotEqual))
    return Concrete::integer(I.is(NotEqual));
  if (I.is(Add))
    return A.Target ? advance(A, B.asInteger()) : advance(B, A.asInteger());
  return I.is(Subtract) && !B.Target ? advance(A, -B.Number) : Concrete();
}

static Concrete addressOfVariable(Run &R, const Activation &F,
                                  const Instruction &I) {
  if (Coordinate Is =
          F.On == Side::Device ? coordinateOf(I.Label.str()) : Coordinate::None;
      Is != Coordinate::None) {
    ConcreteObject *&Own = R.Globals[{nullptr, I.Label}];
    Own = Own ? Own : &R.newObject(Memory::DeviceStack);
    for (int64_t Axis = 0; Axis != 3; ++Axis)
      Own->write(32 * Axis, 32,
                 Is == Coordinate::WarpSize
                     ? Concrete::integer(32)
                     : R.Coordinates[firstAxisOf(Is) + Axis]);
    return Concrete::pointer(*Own);
  }
  Definition Variable = R.P.resolve(*F.Function.In, I.Label, F.On);
  const Symbol *S = Variable.S;
  if (!S || (!S->IsDefined && S->In != Space::Shared))
    return {};
  bool IsMerged =
      S->Links == Linkage::OnUse && Variable.In->exports(*S, Side::Host);
  auto [It, IsNew] =
      R.Globals.try_emplace({IsMerged ? nullptr : Variable.In, S->Key});
  if (IsNew)
    It->second = &R.newObject(S->In == Space::Shared     ? Memory::Shared
                              : S->In == Space::Host     ? Memory::HostStatic
                              : S->In == Space::Constant ? Memory::Unknown
                                                         : Memory::DeviceStatic,
                              S->Bytes);
  Concrete Address = Concrete::pointer(*It->second);
  if (!S->IsDefined)
    Address.Target->Extent = R.SharedBytes;
  if (!IsNew || S->In == Space::Shared ||
      !(R.HasFreshGlobals ||
        (!S->IsRoot && R.Request.IsNeverWritten(Variable))))
    return Address;
  Side On = S->In == Space::Host ? Side::Host : Side::Device;
  S = Variable.In->find(S->Key, On);
  if (!S || (S->HasInitialiser && S->Code.empty()))
    return Address;
  Address.Target->Default = Concrete::integer(0);
  if (ConcreteCall Start{.Result = Address}; S->HasInitialiser)
    runFunction(R, {.Function = {Variable.In, S},
                    .On = On,
                    .Given = &Start,
                    .Depth = F.Depth + 1});
  return Address;
}

static Concrete addressOfCode(Run &R, const Activation &F,
                              const Instruction &I) {
  ConcreteObject *&Own = R.Globals[{F.Function.In, I.Label}];
  if (!Own) {
    Own = &R.newObject(Memory::Unknown);
    Own->Code = {F.Function.In, F.Function.In->find(I.Label, F.On)};
  }
  return advance(Concrete::pointer(*Own), I.Number);
}

void callUnknown(Run &R, const ConcreteCall &C) {
  for (auto [Given, Written] : llvm::zip(C.Arguments, C.Written)) {
    uint32_t Bytes =
        Written.ReferentSize ? Written.ReferentSize : Written.NamedSize;
    if (Given.Target && !Written.PointsToConst)
      R.fill(Given, Bytes != 0 ? std::optional<Wide>(Bytes) : std::nullopt, {});
  }
}

static Concrete enter(Run &R, const Activation &Caller, Activation Callee) {
  Callee.Depth = Caller.Depth + 1;
  Callee.Key = Caller.siteKey();
  if (Caller.isAtRoute() && Caller.Route.size() > 1 &&
      Caller.Route[1].In.S == Callee.Function.S)
    Callee.Route = Caller.Route.drop_front();
  return runFunction(R, std::move(Callee));
}

Concrete callFunction(Run &R, Activation &Caller, Definition Callee,
                      const ConcreteCall &C) {
  if (Callee && Caller.On == Side::Device && R.Request.DeviceView != 0)
    if (const Symbol *Own =
            Callee.In->findInView(Callee.S->Key, R.Request.DeviceView))
      Callee.S = Own;
  const Symbol *S = Callee.S;
  const ExpandedModel *Model =
      S && S->LibraryName ? R.Code.modelOf(*S) : nullptr;
  if (Model) {
    Concrete Result =
        enter(R, Caller, {{Callee.In, &Model->Function}, Caller.On, &C, Model});
    if (!Model->From->IsPartial)
      return Result;
  }
  // The last steps are kept for the way to the fault.
  bool IsAfforded = R.Steps < MaxSteps / 4 * 3 ||
                    (Caller.isAtRoute() && Caller.Route.size() > 1);
  if (!IsAfforded)
    R.Barriers.reset();
  if (S && !S->Code.empty() && IsAfforded &&
      (Caller.On == Side::Host ? S->hasHostCode() : S->hasDeviceCode()) &&
      !(S->IsLibrary && isDeviceAlgorithm(S->LibraryName.str())))
    return enter(R, Caller, {Callee, Caller.On, &C});
  callUnknown(R, C);
  return S && S->Declared.ReturnsStatus ? Concrete::integer(0) : Concrete();
}

/// Where the pointer is poison, the walk has found what it may be.
static Definition calleeOnRoute(const Activation &F) {
  return F.isAtRoute() && F.Route.size() > 1 ? F.Route[1].In : Definition();
}

static Concrete callVirtual(Run &R, Activation &F, const Instruction &I,
                            ConcreteCall C) {
  Concrete Table = R.load(C[0], ScalarType::pointer(), 64);
  Definition Class = Table.Target ? Table.Target->Code : Definition();
  for (const Override &Slot :
       Class ? ArrayRef(Class.S->Overrides) : ArrayRef<Override>())
    if (Slot.Declared == I.Label) {
      C.Arguments[0] = advance(C[0], Slot.ThisOffset - Table.Number);
      return callFunction(R, F, R.P.resolve(*Class.In, Slot.Final, F.On), C);
    }
  return callFunction(R, F, calleeOnRoute(F), C);
}

bool startThread(Run &R, ArrayRef<std::optional<Wide>> Sizes) {
  bool HasThread = true;
  for (size_t Axis = 0; Axis != 6; ++Axis) {
    std::optional<Wide> Size = Sizes[(Axis + 3) % 6];
    if (!Size && R.Request.Sizes)
      Size = (*R.Request.Sizes)[Axis];
    HasThread &= R.Request.Thread[Axis] < Size.value_or(1);
    R.Coordinates[Axis] = Concrete::integer(R.Request.Thread[Axis]);
    R.Coordinates[Axis + 6] = Concrete::integer(Size);
  }
  R.Barriers = 0;
  R.HasNestedTiles = false;
  return HasThread;
}

void launch(Run &R, Activation &F, ArrayRef<Concrete> Config,
            function_ref<ConcreteCall(const Body &)> ArgumentsFor) {
  Arrival Has;
  for (const Concrete &Sizes : Config.take_front(2))
    for (int64_t Axis = 0; Axis != 3; ++Axis)
      Has.Numbers.push_back(
          R.load(advance(Sizes, 4 * Axis), UInt32Type, 32).asInteger());
  Has.Numbers.push_back(Config[2].asInteger());
  if (F.isAtFault())
    R.arrive(F, Has);

  Definition Kernel = calleeOnRoute(F);
  llvm::SaveAndRestore Outer(R.Coordinates);
  if (startThread(R, Has.Numbers) && Kernel) {
    R.SharedBytes = Has.Numbers.back();
    ConcreteCall Given = ArgumentsFor(*Kernel.S->Code);
    enter(R, F, {Kernel, Side::Device, &Given});
  }
  R.Steps += R.Objects.size() / 16;
  for (ConcreteObject &Each : R.Objects)
    if (Each.In >= Memory::Pinned && Each.In != Memory::DeviceStack)
      Each.poisonNumbers();
}

static Concrete call(Run &R, Activation &F, const Instruction &I) {
  ConcreteCall C{.Written = F.code().argumentsOf(I), .Result = F[I.B]};
  for (const Argument &Each : C.Written)
    C.Arguments.push_back(F[Each.Value]);
  if (I.ResultSize != 0)
    R.fill(C.Result, I.ResultSize, {});
  switch (I.Op) {
  case Opcode::Call:
    return callFunction(R, F, R.P.resolve(*F.Function.In, I.Label, F.On), C);
  case Opcode::CallIndirect: {
    Definition Named = F[I.A].Target ? F[I.A].Target->Code : Definition();
    return callFunction(R, F,
                        Named ? R.P.resolve(*Named.In, Named.S->Key, F.On)
                              : calleeOnRoute(F),
                        C);
  }
  case Opcode::CallVirtual:
    return callVirtual(R, F, I, C);
  case Opcode::Launch:
    launch(R, F, C.Arguments, [&](const Body &) {
      return ConcreteCall{SmallVector<Concrete, 6>(
          ArrayRef(C.Arguments).drop_front(LaunchConfigSize))};
    });
    return {};
  case Opcode::Effect:
    return runEffect(R, F, I, C.Arguments);
  default:
    if (F.isAtFault())
      R.arrive(F, {});
    // The outputs of an `asm` statement come first, and are addresses.
    for (auto [Given, Operand] : llvm::zip(
             C.Arguments, CodePoint{F.Function.S, F.At}.statement().Operands))
      if (Operand.isOutput())
        R.fill(Given, Operand.Size, {});
    return {};
  }
}

static Concrete access(Run &R, const Activation &F, const Instruction &I) {
  bool IsScalar = I.Op == Opcode::Load || I.Op == Opcode::Store;
  Wide Bytes = IsScalar ? I.Size : I.Number;
  if (F.isAtFault())
    R.arrive(F, {.Ranges = {rangeOf(F[I.A], Bytes), I.Op == Opcode::Copy
                                                        ? rangeOf(F[I.B], Bytes)
                                                        : Arrival::Range()}});
  int64_t Bits = I.isBitField() ? I.Type.Bits : 8 * int64_t{I.Size};
  unsigned FirstBit = I.isBitField() ? I.FirstBit - 1 : 0;
  if (I.Op == Opcode::Load) {
    Concrete Read = I.IsVolatile && !I.isPointer()
                        ? Concrete()
                        : R.load(F[I.A], I.Type, Bits, FirstBit);
    bool IsDatum = Read.K == Kind::Poison && F.On == Side::Device &&
                   R.Request.Datum && F[I.A].Target &&
                   F[I.A].Target->In != Memory::DeviceStack &&
                   I.Type.integerBits() != 0 && !I.isPointer();
    return IsDatum ? Concrete::integer(wrap(*R.Request.Datum, I.Type)) : Read;
  }
  if (I.Op == Opcode::Store)
    R.store(F[I.A], Bits, F[I.B], FirstBit);
  else if (I.Op == Opcode::Copy)
    R.copy(F[I.A], F[I.B], Bytes);
  else
    R.fill(F[I.A], Bytes, Concrete::integer(0));
  return {};
}

/// Ends the run if \p I, a Binary or a Convert, is watched and wraps.
static void watch(Run &R, const Activation &F, const Instruction &I) {
  if (!llvm::is_contained(R.Request.MustWrap, &I))
    return;
  std::optional<Wide> Exact = F[I.A].asInteger(), Other = F[I.B].asInteger();
  if (I.Op == Opcode::Binary)
    Exact = Exact && Other ? computeExactly(I.binaryOperator(), *Exact, *Other)
                           : std::nullopt;
  if (Exact > I.Type.max())
    R.State = Run::Status::Faulted;
}

Concrete execute(Run &R, Activation &F, const Instruction &I) {
  switch (I.Op) {
  case Opcode::NewLocal:
    return F.Locals[I.Number] = {};
  case Opcode::Constant:
    return Concrete::integer(I.constant());
  case Opcode::Parameter:
    return R.resolve((*F.Given)[I.Number], I.Type);
  case Opcode::Result:
    return F.Given->Result;
  case Opcode::Slot:
    if (ConcreteObject *Same = F[F.At].Target)
      Same->Cells.clear();
    return F[F.At].Target
               ? F[F.At]
               : Concrete::pointer(R.newObject(F.On == Side::Host
                                                   ? Memory::HostStack
                                                   : Memory::DeviceStack,
                                               I.Number));
  case Opcode::Text: {
    ConcreteObject &Text = R.newObject(Memory::HostStatic, I.Number);
    Text.Text = I.Label;
    Text.Key = keyOfText(I.Label);
    return Concrete::pointer(Text);
  }
  case Opcode::Global:
    return addressOfVariable(R, F, I);
  case Opcode::Function:
  case Opcode::VTable:
    return addressOfCode(R, F, I);
  case Opcode::Field:
    return advance(F[I.A], I.Number);
  case Opcode::Element:
    return advance(
        F[I.A], F[I.B].asInteger()
                    ? std::optional(wrap(F[I.B].Number, Int64Type) * I.Number)
                    : std::nullopt);
  case Opcode::VirtualBase:
    return {};
  case Opcode::Difference:
    return F[I.A].K != Kind::Poison && F[I.A].K == F[I.B].K &&
                   F[I.A].Target == F[I.B].Target
               ? Concrete::integer((F[I.A].Number - F[I.B].Number) / I.Number)
               : Concrete();
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::Copy:
  case Opcode::Clear:
    return access(R, F, I);
  case Opcode::GetLocal:
    return R.resolve(F.Locals[I.Number], I.Type);
  case Opcode::SetLocal:
    return F.Locals[I.Number] = F[I.A];
  case Opcode::Binary:
    if (F.isAtFault())
      R.arrive(F, {});
    watch(R, F, I);
    return binary(I, F[I.A], F[I.B]);
  case Opcode::Convert:
    watch(R, F, I);
    if (F[I.A].Target)
      return I.Type.integerBits() == 64 ? F[I.A] : Concrete();
    return F[I.A].asInteger() && I.Type
               ? Concrete::integer(
                     convert(F[I.A].Number, F.code().typeOf(I.A), I.Type))
               : Concrete();
  case Opcode::Return:
    if (F.isAtFault())
      R.arrive(F, {.Numbers = {F[I.A].asInteger()}});
    return {};
  default:
    return R.resolve(call(R, F, I), I.Type);
  }
}

} // namespace culint::replaying
