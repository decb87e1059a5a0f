// The transfer function: what each instruction does to one path.

#include "Exec/Machine.h"

#include "Exec/Placement.h"
#include "Exec/Tensors.h"
#include "Models/Coordinates.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

/// The widest load or store of one thread.
static constexpr uint32_t WidestAccess = 16;

void Machine::assume(const Term *Holds, Assumption::Kind K,
                     const Term *Introduces) {
  std::optional<PathCondition> Next = Solver.assume(
      Now.Path,
      {.Holds = Holds,
       .K = K,
       .IsOnDevice = Regions.isInKernel(),
       .Depth = static_cast<uint16_t>(Stack.Top ? Stack.Top->Depth : 0),
       .Introduces = Introduces});
  Now.Path = Next.value_or(Now.Path);
  IsAlive &= Next.has_value();
}

Value use(Machine &M, MemoryUse Used) {
  Used.Address = M.Reads.asAddress(Used.Address);
  // Nearly all uses are of a side's own stack, at a fixed place.
  Memory Own = M.side() == Side::Host ? Memory::HostStack : Memory::DeviceStack;
  if (const Value &Address = Used.Address;
      Address.target() && Address.Target->In == Own &&
      Address.Number->isConstant() &&
      Address.Number->Number + (Used.Bytes ? Used.Bytes->Range.Max : 1) <=
          Address.Target->DeclaredBytes &&
      Address.Number->Number >= 0 &&
      (Own == Memory::HostStack || Used.Alignment <= sizeof(float)))
    return Address;
  // A caller's pointer that the host has followed is not null.
  if (const Term *Base =
          Used.Address.target() ? Used.Address.Target->Base : nullptr;
      Base && Base->has(FreeVariable::Kind::Input) && M.side() == Side::Host &&
      !M.Stack.Top->Model &&
      M.Solver.decide(M.Now.Path, M.Terms.truthOf(Base)) == std::nullopt)
    M.assume(M.Terms.truthOf(Base), Assumption::Kind::Given);
  if (const Frame &F = *M.Stack.Top; F.Model)
    Used.By = F.Function.S->Spelling;
  M.Env.onUse(Used);
  if (Used.Alignment > 1)
    M.Env.onAlignedUse(Used);
  recordAccess(M, Used);
  return Used.Address;
}

void pasteAndTell(Machine &M, const Value &Address, const Term *Size,
                  const Contents &Bytes) {
  Bytes.forEachValue([&](const Value &V) {
    if (V.isPointer())
      M.Env.onPointerStored(Address, V);
  });
  M.Regions.paste(Address, Size, Bytes);
}

/// An input is called what the first variable is that holds it.
static void nameInputs(const Term *T, Name Spelling) {
  if (!Spelling || !T->has(FreeVariable::Kind::Input))
    return;
  if (T->is(Term::Kind::Variable) && !T->Variable->Spelling)
    T->Variable->Spelling = Spelling;
  if (T->is(Term::Kind::Wrap) || T->is(Term::Kind::Select))
    for (const Term *Each : T->Operands.drop_front(T->is(Term::Kind::Select)))
      nameInputs(Each, Spelling);
}

/// That of threadIdx and the others, which \p I loads from, if it is one.
static std::optional<Value> coordinateAt(Machine &M, const Instruction &I) {
  const Body &Code = M.Stack.Top->code();
  if (I.A == NoRegister)
    return std::nullopt;
  const Instruction *Part = &Code.Instructions[I.A];
  int64_t Offset = Part->Op == Opcode::Field ? Part->Number : 0;
  if (Part->Op == Opcode::Field && Part->A != NoRegister)
    Part = &Code.Instructions[Part->A];
  Coordinate Is = Part->Op == Opcode::Global ? coordinateOf(Part->Label.str())
                                             : Coordinate::None;
  if (Is == Coordinate::WarpSize)
    return M.Values.integer(WarpSize);
  if (Is == Coordinate::None || !M.Stack.launch())
    return std::nullopt;
  M.Stack.launch()->ReadsGridSize |= Is == Coordinate::GridSize;
  return Value::number(
      M.Stack.launch()
          ->Coordinates[firstAxisOf(Is) + Offset / sizeof(uint32_t) % 3]);
}

static Value newSlot(Machine &M, int64_t Bytes) {
  Frame &F = *M.Stack.Top;
  // In a loop, it is the same variable again.
  Region *Slot = F.Registers[F.position()].target();
  if (!Slot)
    F.Slots.push_back(Slot = &M.Regions.newSlot(F.On == Side::Host
                                                    ? Memory::HostStack
                                                    : Memory::DeviceStack,
                                                Bytes));
  else if (M.Now.Memory[*Slot->Index])
    M.Now.Memory.edit(*Slot->Index).reset();
  Slot->Born = M.Now.Path;
  return M.Values.addressOf(*Slot, F.On);
}

/// For code that takes the address of threadIdx, or copies it whole.
static Value coordinates(Machine &M, Coordinate Is) {
  const Frame &F = *M.Stack.Top;
  Register Next = F.position() + 1;
  if (Next < F.code().Instructions.size() &&
      F.code().Instructions[Next].Op == Opcode::Field &&
      F.code().Instructions[Next + 1].Op == Opcode::Load)
    return Value::opaque();
  F.Under->ReadsGridSize |= Is == Coordinate::GridSize;
  Value Address = newSlot(M, 3 * sizeof(uint32_t));
  for (int64_t Axis = 0; Axis != 3; ++Axis)
    M.Regions.write(
        M.Values.advance(Address, Axis * sizeof(uint32_t)), 32,
        Value::number(F.Under->Coordinates[firstAxisOf(Is) + Axis]));
  return Address;
}

static Value addressOfVariable(Machine &M, const Instruction &I) {
  if (Coordinate Is =
          M.Stack.launch() ? coordinateOf(I.Label.str()) : Coordinate::None;
      Is != Coordinate::None && Is != Coordinate::WarpSize)
    return coordinates(M, Is);
  const Symbol *S = M.Stack.module().find(I.Label, M.side());
  // Each side has its own copy of the statics of a function that both run.
  if (!S || (M.side() == Side::Device && S->In == Space::Host))
    return M.Values.anyData();
  Region *Variable =
      M.Named.variable(M.P.resolve(M.Stack.module(), I.Label, M.side()));
  if (!Variable)
    return M.Values.anything({Reason::Global, S->Spelling, I.Where});
  if (I.From)
    Variable->DeclaredWith = I.From;
  return M.traced(M.Values.addressOf(*Variable, M.side()),
                  Step::Kind::AddressTaken, S->Spelling);
}

static Value addressOfCode(Machine &M, const Instruction &I) {
  const Symbol *S = M.Stack.module().find(I.Label, M.side());
  if (!S)
    return Value::opaque();
  Value V = M.Values.advance(
      M.Values.addressOf(M.Named.code({&M.Stack.module(), S}), M.side()),
      I.Number);
  bool IsTable = I.Op == Opcode::VTable;
  if (!IsTable)
    V = M.traced(V, Step::Kind::AddressTaken, S->Spelling);
  // Which function a template names is up to its caller.
  Frame *&Top = M.Stack.Top;
  const Symbol &Current = *Top->Function.S;
  if (!IsTable && (!Current.Template || !S->Template || !Top->Caller))
    return V;

  // The user thinks of where the object is made, not of its constructors.
  llvm::SaveAndRestore Outer(Top, Top->Caller ? Top->Caller : Top);
  return IsTable ? M.traced(V, Step::Kind::Constructed, S->Spelling)
                 : M.traced(V, Step::Kind::InCall, Current.Spelling);
}

static int64_t bitsOf(const Instruction &Access) {
  return Access.isBitField() ? Access.Type.Bits : 8 * int64_t{Access.Size};
}

static unsigned firstBitOf(const Instruction &Access) {
  return Access.isBitField() ? Access.FirstBit - 1 : 0;
}

/// What the hardware asks of \p Address, whose type is aligned to \p Declared.
static uint32_t alignmentOf(const Frame &F, Register Address,
                            int64_t Declared) {
  if (F.On == Side::Host)
    return 1;
  const std::vector<Instruction> &All = F.code().Instructions;
  for (Register R = Address; R != NoRegister && (All[R].Op == Opcode::Field ||
                                                 All[R].Op == Opcode::Element);
       R = All[R].A)
    if (All[R].IsPacked)
      return 1;
  return std::clamp<int64_t>(Declared, 1, WidestAccess);
}

static MemoryUse useOf(Machine &M, const Instruction &Access, Use How) {
  const Frame &F = *M.Stack.Top;
  return {.Address = F[Access.A],
          .Bytes = M.Terms.constant(Access.Size),
          .How = How,
          .IsVolatile = Access.IsVolatile,
          .Alignment = alignmentOf(F, Access.A, Access.Number)};
}

static Value load(Machine &M, const Instruction &I) {
  const Frame &F = *M.Stack.Top;
  if (F.On == Side::Device)
    if (std::optional<Value> Known = coordinateAt(M, I))
      return *Known;
  // That is how the host polls a flag.
  if (I.IsVolatile && F.On == Side::Host) {
    M.Env.onUnknownCode(/*MayWait=*/true, {});
    M.Regions.startEpoch(M.Now);
  }
  if (I.A == NoRegister)
    return Value::opaque();
  // A library's variable, such as stderr.
  if (F[I.A].is(Kind::Opaque) &&
      F.code().Instructions[I.A].Op == Opcode::Global)
    return M.Reads.typed(Value::opaque(F[I.A].From), I.Type);
  Value Address = use(M, useOf(M, I, I.IsVolatile ? Use::Poll : Use::Read));
  OpaqueReads::Request Wanted{I.Type, bitsOf(I), firstBitOf(I)};
  const std::vector<Instruction> &All = F.code().Instructions;
  const Instruction *Member = &All[I.A];
  if (Member->Op == Opcode::Element && Member->A != NoRegister) {
    Wanted.Element = F[Member->B].asInteger().value_or(0);
    Wanted.IsElement = F[Member->B].asInteger().has_value();
    Member = &All[Member->A];
  }
  if (Member->Op == Opcode::Field || Member->Op == Opcode::Slot)
    Wanted.Member = Member->Label;
  Value V = M.Reads.load(Address, Wanted);
  if (Address.target() && M.side() == Side::Device)
    Address.Target->ReadAs = I.Type;
  if (!F.Model)
    noteMeasured(V);
  // An argument is as the host has left it, and so has no name here.
  if (M.Reads.WasUnset && memoryAt(Address) == Memory::DeviceStack &&
      Address.Trace)
    M.Env.onUnsetRead(Address);
  if (I.IsVolatile && !V.isPointer())
    return M.Reads.typed(
        Value::opaque(M.Terms.keep(OpaqueSource{
            .Gives = {.Why = {Reason::OtherThread, {}, M.Stack.here()},
                      .Varies = Polled}})),
        I.Type);
  return V;
}

static void store(Machine &M, const Instruction &I) {
  const Frame &F = *M.Stack.Top;
  Value V = F[I.B];
  if (I.isBitField() ||
      (!V.isPointer() && !V.is(Kind::Number) && !M.Regions.isInKernel()))
    V = M.Reads.typed(V, I.Type);
  if (I.A == NoRegister) {
    M.Regions.escape(V);
    return M.Regions.startEpoch(M.Now);
  }
  if ((V.isPointer() ||
       (V.term() && V.Number->has(FreeVariable::Kind::Input))) &&
      I.Where && !F.Function.S->IsLibrary)
    if (Name Place = M.Stack.nameOfPlace(I.A)) {
      V = M.traced(V, Step::Kind::Stored, Place);
      if (V.term())
        nameInputs(V.Number, Place);
    }
  if (const Derivation *Own = V.Counts.Derived;
      Own && Own->is(Derivation::Kind::Narrowing) && F.On == Side::Host &&
      F.isProjectCode() && F.code().Instructions[I.A].Op == Opcode::Field)
    M.Env.onNarrowedMember(*Own);
  MemoryUse Written = useOf(M, I, I.IsVolatile ? Use::Signal : Use::Write);
  Written.Stored = V;
  Value Address = use(M, Written);
  if (M.Traced && memoryAt(Address) != Memory::DeviceStack)
    recordUse(M, V);
  // Arrays of floats settle sooner if their elements are all alike.
  if (V.is(Kind::Opaque) && V.From && V.From->Gives.Source && !F.Model)
    V = M.Values.anyData();
  if (V.isPointer())
    M.Env.onPointerStored(Address, V);
  else if (V.term() && V.Number->has(FreeVariable::Kind::Input) &&
           memoryAt(Address) != Memory::HostStack)
    M.Env.onDecision(V.Number);
  M.Regions.write(Address, bitsOf(I), V.is(Kind::Unset) ? Value::opaque() : V,
                  firstBitOf(I));
}

static void copy(Machine &M, const Instruction &I) {
  const Frame &F = *M.Stack.Top;
  const Term *Size = M.Terms.constant(I.Number);
  auto UseOf = [&](Register Address, Use How) {
    return MemoryUse{.Address = F[Address],
                     .Bytes = Size,
                     .How = How,
                     .Alignment = alignmentOf(F, Address, I.Size)};
  };
  Value From = I.B == NoRegister ? Value() : use(M, UseOf(I.B, Use::Read));
  Contents Bytes = I.B == NoRegister ? Contents(M.Values.anyData())
                                     : M.Regions.extract(From, Size);
  MemoryUse Written = UseOf(I.A, Use::Write);
  if (M.Traced && From.target() && !From.Target->isThreadPrivate())
    Written.Stored = M.Values.dataFrom(From.Number);
  pasteAndTell(M, use(M, Written), Size, Bytes);
}

static Value getLocal(Machine &M, const Instruction &I) {
  const Value &Held = M.Now.Locals[I.Number];
  if (Held.is(Kind::PointsToSet))
    return M.Reads.feasible(Held);
  if (Held.is(Kind::Unset) && M.side() == Side::Device)
    M.Env.onUnsetRead({});
  Value V = M.Reads.typed(Held, I.Type);
  if (Held.is(Kind::Opaque) && !V.is(Kind::Opaque))
    M.Now.Locals.edit(I.Number) = V;
  return V;
}

/// Whether \p R is local number \p Local plus something.
static bool addsTo(const Body &Code, Register R, int64_t Local) {
  const Instruction *Sum = withoutConversions(Code, R);
  const Instruction *Old = Sum && Sum->is(BinaryOperator::Add)
                               ? withoutConversions(Code, Sum->A)
                               : nullptr;
  return Old && Old->Op == Opcode::GetLocal && Old->Number == Local;
}

static void setLocal(Machine &M, const Instruction &I) {
  Value V = (*M.Stack.Top)[I.A];
  if (V.term() && M.Stack.Top->isProjectCode())
    nameInputs(V.Number, I.Label);
  if (const Term *Base = V.isAtStart() ? V.Target->Base : nullptr;
      Base && Base->is(Term::Kind::Variable) && !Base->Variable->Alias)
    Base->Variable->Alias = I.Label;
  if (const Derivation *Sum = V.Counts.Derived;
      Sum && Sum->mayWrap() && Sum->IsOnDevice &&
      M.Now.Locals[I.Number].term() &&
      addsTo(M.Stack.Top->code(), I.A, I.Number))
    M.Env.onStep(M.Now.Locals[I.Number].Number, *Sum);
  M.Now.Locals.edit(I.Number) = V.is(Kind::Unset) ? Value::opaque() : V;
}

Value execute(Machine &M, const Instruction &I) {
  const Frame &F = *M.Stack.Top;
  switch (I.Op) {
  case Opcode::NewLocal:
    if (!M.Now.Locals[I.Number].is(Kind::Unset))
      M.Now.Locals.edit(I.Number) = {};
    return {};
  case Opcode::Constant:
    return Value::number(M.Terms.constant(I.constant()),
                         Units::ofConstant(I, F.Depth));
  case Opcode::Parameter:
    return M.Reads.typed((*F.Given)[I.Number], I.Type);
  case Opcode::Result:
    return F.Given->Result.value_or(M.Values.integer(0));
  case Opcode::Slot: {
    Value Address = newSlot(M, I.Number);
    Address.Target->DeclaredWith = I.From;
    Address.Target->DeclaredAlignment = I.Size;
    return I.Label ? M.traced(Address, Step::Kind::AddressTaken, I.Label)
                   : Address;
  }
  case Opcode::Text:
    return F.On == Side::Host ? M.Values.addressOf(M.Named.text(I), Side::Host)
                              : M.Values.anyData();
  case Opcode::Global:
    return addressOfVariable(M, I);
  case Opcode::Function:
  case Opcode::VTable:
    return addressOfCode(M, I);
  case Opcode::Field:
    return F[I.A].is(Kind::Opaque)
               ? F[I.A]
               : M.Values.advance(M.Reads.asAddress(F[I.A]), I.Number);
  case Opcode::Element:
    if (F[I.B].Counts.countsBytes() && !F.Function.S->IsLibrary)
      M.Env.onByteOffset(I, F[I.A], F[I.B]);
    return element(M, I, F[I.A], F[I.B]);
  case Opcode::VirtualBase:
    M.Env.onTableUse(
        M.read(use(M, {F[I.A], M.Terms.constant(PointerSize), Use::Read}),
               ScalarType::pointer()),
        I);
    return M.Values.advance(
        M.Reads.asAddress(F[I.A]),
        M.Terms.unknown({Reason::Arithmetic}, {0, INT32_MAX}));
  case Opcode::Difference:
    return difference(M, F[I.A], F[I.B], I.Number);
  case Opcode::Load:
    return load(M, I);
  case Opcode::Store:
    store(M, I);
    return {};
  case Opcode::Copy:
    copy(M, I);
    return {};
  case Opcode::Clear: {
    const Term *Size = M.Terms.constant(I.Number);
    M.Regions.fill(use(M, {F[I.A], Size, Use::Write}), Size,
                   M.Values.integer(0));
    return {};
  }
  case Opcode::GetLocal:
    return getLocal(M, I);
  case Opcode::SetLocal:
    setLocal(M, I);
    return {};
  case Opcode::Binary:
    return binary(M, I, F[I.A], F[I.B]);
  case Opcode::Convert:
    return conversion(M, F[I.A], F.code().typeOf(I.A), I.Type);
  case Opcode::Return:
    if (I.A != NoRegister)
      M.Now.Locals.edit(F.code().LocalCount) = F[I.A];
    return {};
  default:
    return call(M, I);
  }
}

} // namespace culint
