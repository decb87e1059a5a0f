#include "Program/Interpreter.h"

#include "Facts/ThreadFunctions.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

void Interpreter::runMain(Definition Main) {
  GlobalsAreFresh = true;
  // In an open program, the other units may belong to another `main`.
  for (const Module *M : Notes.P.Members)
    for (const Reached &R : M->reached(Side::Host))
      if (R.S->IsRoot && !R.S->Code.empty() &&
          (M == Main.In || !Notes.P.isOpen())) {
        Call Start;
        if (Object *Variable = R.S->isFunction() ? nullptr : global({M, R.S}))
          Start.Result = addressOf(*Variable);
        enter({M, R.S}, Side::Host, Start);
        IsAlive = true;
      }
  if (Notes.P.isOpen() || !Notes.P.Libraries.empty() || !Notes.P.isComplete())
    GlobalsAreFresh = false;
  enter(Main, Side::Host, {});
}

void Interpreter::runAlone(Definition Entry, Side On) {
  Call Start;
  auto Unknown = std::make_shared<Contents>();
  auto Anything = [&](bool IsCopy = false) {
    Object &Target = *Pool.newObject(
        IsCopy && On == Side::Device ? Memory::DeviceStack : Memory::Unknown);
    activate(Target, Unknown);
    return addressOf(Target);
  };
  Start.Result = Anything();
  Start.Arguments.resize(Entry.S->Code.Parameters.size());
  for (const Instruction &I : Entry.S->Code.Instructions)
    if (I.Op == Opcode::Parameter && (I.isPointer() || I.Size != 0))
      Start.Arguments[I.Number].V = Anything(I.Size != 0);
  enter(Entry, On, Start);
}

Location Interpreter::here() const {
  for (const Frame *F = Top; F; F = F->Caller)
    if (!F->Function.S->IsLibrary && !F->Function.S->IsImplicit)
      return F->At ? F->At->Where : Location();
  return {};
}

const Symbol &Interpreter::function() const {
  const Frame *F = Top;
  while (F->Caller && (F->Function.S->IsLibrary || F->Function.S->IsImplicit))
    F = F->Caller;
  return *F->Function.S;
}

std::vector<Location> Interpreter::callsFrom(unsigned Depth) const {
  std::vector<Location> Calls;
  for (const Frame *F = Top->Caller; F && F->Depth >= Depth; F = F->Caller)
    if (!F->Function.S->IsLibrary && F->At && F->At->Where)
      Calls.insert(Calls.begin(), F->At->Where);
  return Calls;
}

bool Interpreter::isGuarded(const Value &Pointer) const {
  return !Now.Forks.empty() &&
         llvm::any_of(Pointer.options(), [&](const Value &Option) {
           const Step *Origin = Option.origin();
           return Option.isPointer() &&
                  (!Origin || Origin->Forks < Now.Forks.back());
         });
}

bool Interpreter::isDeadCode() {
  const Frame *Entry = Top;
  while (Entry->Caller)
    Entry = Entry->Caller;
  return Entry->On == Side::Host && Notes.isUnused(*Entry->Function.S);
}

void Interpreter::onceSettled(Action Later) {
  if (!Now.Assumed.isContradicted())
    defer(std::move(Later));
}

void Interpreter::defer(Action Later) {
  if (Top)
    Top->Unsettled.emplace_back(Top->InBlock, std::move(Later));
  else
    Later();
}

Value Interpreter::traced(const Value &V, Step::Kind K, Name Subject,
                          Name Detail) {
  return V.isPointer() ? Pool.withStep(V, {K, here(), Subject, Detail, nullptr,
                                           ForkCount})
                       : V;
}

Value Interpreter::accessed(const Value &Address, Name By) {
  // Nearly all accesses are to a side's own stack, which no rule minds.
  Memory Own = side() == Side::Host ? Memory::HostStack : Memory::DeviceStack;
  if (Address.isPointer() &&
      !(Address.is(Kind::Address) && Address.Target->In == Own))
    for (FlowObserver *Observer : Observers)
      Observer->onAccess(*this, Address, By);
  return Address;
}

Value Interpreter::identified(Value V) const {
  if (V.is(Kind::Unknown) && V.Number == 0 && V.byteUnit() == 0)
    V.Number = llvm::hash_combine(Top->Context, Top->At);
  return V;
}

Value Interpreter::dimensions(ArrayRef<Value> Sizes) {
  Value Address = newSlot();
  for (auto [Axis, Size] : llvm::enumerate(Sizes))
    write(Pool.offset(Address, Axis * sizeof(uint32_t)), sizeof(uint32_t),
          Size);
  return Address;
}

Value Interpreter::addressOfSymbol(const Instruction &I) {
  const Symbol *S = module().find(I.Label, side());
  if (!S)
    return {};
  if (I.Op == Opcode::Global) {
    if (S->IsLibrary && launch())
      if (Coordinate Is = coordinateOf(S->Spelling.str());
          Is == Coordinate::BlockSize || Is == Coordinate::GridSize)
        return dimensions(Is == Coordinate::BlockSize ? launch()->Block
                                                      : launch()->Grid);
    // Each side has its own copy of the statics of a function that both run.
    if (side() == Side::Device && S->In == Space::Host)
      return {};
    Object *Variable = global(Notes.P.resolve(module(), I.Label, side()));
    if (Variable && I.From)
      Variable->Bytes.Source.From = I.From;
    return Variable ? traced(addressOf(*Variable), Step::Kind::AddressTaken,
                             S->Spelling)
                    : Value();
  }
  bool IsTable = I.Op == Opcode::VTable;
  Value V = Value::of(IsTable ? Kind::VTable : Kind::Function, I.Number);
  V.Named = S;
  V.In = &module();
  V.Taken = side();
  if (!IsTable)
    V = traced(V, Step::Kind::AddressTaken, S->Spelling);
  // Which function a template names is up to its caller.
  const Symbol &Current = *Top->Function.S;
  if (!IsTable && (!Current.Template || !S->Template || !Top->Caller))
    return V;

  // The user thinks of where the object is made, not of its constructors.
  llvm::SaveAndRestore Outer(Top, Top->Caller ? Top->Caller : Top);
  return IsTable ? traced(V, Step::Kind::Constructed, S->Spelling)
                 : traced(V, Step::Kind::InCall, Current.Spelling);
}

Name Interpreter::nameOfPlace(Register Address) const {
  while (Address != NoRegister) {
    const Instruction &I = Top->code().Instructions[Address];
    if (I.Op == Opcode::Global) {
      const Symbol *S = module().find(I.Label, side());
      return S ? S->Spelling : Name();
    }
    if (I.isCall())
      break;
    if (I.Label)
      return I.Label;
    Address = I.A;
  }
  return {};
}

static bool isThreadIndex(const Body &Code, Register Address) {
  if (Address == NoRegister || Code.Instructions[Address].Op != Opcode::Field ||
      Code.Instructions[Address].A == NoRegister)
    return false;
  const Instruction &Whole = Code.Instructions[Code.Instructions[Address].A];
  Coordinate Is = Whole.Op == Opcode::Global ? coordinateOf(Whole.Label.str())
                                             : Coordinate::None;
  return Is == Coordinate::ThreadIndex || Is == Coordinate::BlockIndex;
}

Value Interpreter::load(const Instruction &I) {
  Value Address = (*Top)[I.A];
  // That is how the host polls a flag.
  if (I.IsVolatile)
    mayWaitForAll();
  if (!Address.isPointer())
    return KernelUses && isThreadIndex(Top->code(), I.A)
               ? Value::sampled(0, Sampling::FirstThread)
               : Value();
  noteUse(Address, I.Size, I.IsVolatile ? Use::Signal : Use::Read);
  Value V = read(accessed(Address), I.Size);
  if (I.IsVolatile && !V.isPointer())
    return {};
  if (V.isPointer() && Address.Sampled == Sampling::FirstPass &&
      Address.sample() == Address.Number)
    return Pool.map(V, [](Value &Option) { Option.IsFirstTwin = true; });
  return V;
}

void Interpreter::store(const Instruction &I) {
  Value Address = (*Top)[I.A], V = (*Top)[I.B];
  if (V.isPointer() && I.Where && !Top->Function.S->IsLibrary)
    if (Name Place = nameOfPlace(I.A))
      V = traced(V, Step::Kind::Stored, Place);
  if (Notes.Used && V.is(Kind::VTable) &&
      !(Address.is(Kind::Address) && Address.Target->In == Memory::DeviceStack))
    Notes.EscapedTables.insert(V.Named->Key);
  noteTransfer(Address, V);
  noteUse(Address, I.Size, I.IsVolatile ? Use::Signal : Use::Write);
  write(accessed(Address), I.Size, identified(V));
}

Value Interpreter::execute(const Instruction &I) {
  Frame &F = *Top;
  switch (I.Op) {
  case Opcode::NewLocal:
    return {};
  case Opcode::Constant: {
    Value V = Value::integer(I.Number);
    V.Stride = I.Size | (I.IsFloating ? Value::OfFloats : 0);
    V.Source.From = I.From || I.Size != 0
                        ? I.From
                        : Provenance::literal(llvm::hash_value(&I));
    (I.Size != 0 ? V.Source.UnitDepth : V.Source.Depth) =
        std::min<unsigned>(F.Depth, NumberSource::NoDepth);
    return V;
  }
  case Opcode::Parameter:
    return identified((*F.Given)[I.Number]);
  case Opcode::Result:
    return F.Given->Result.value_or(Value());
  case Opcode::Slot: {
    Value Address = newSlot();
    Address.Target->Bytes = Value::integer(I.Number);
    Address.Target->Bytes.Source.From = I.From;
    return I.Label ? traced(Address, Step::Kind::AddressTaken, I.Label)
                   : Address;
  }
  case Opcode::Text:
    // Never written, so there are no contents to keep.
    return side() == Side::Host ? addressOf(objectHere(Memory::HostStatic))
                                : Value();
  case Opcode::Global:
  case Opcode::Function:
  case Opcode::VTable:
    return addressOfSymbol(I);
  case Opcode::Field:
    return Pool.offset(F[I.A], I.Number);
  case Opcode::Element:
    if (F[I.B].byteUnit() != 0 && !F.Function.S->IsLibrary)
      for (FlowObserver *Observer : Observers)
        Observer->onByteOffset(*this, I, F[I.A], F[I.B]);
    return Pool.advance(F[I.A], F[I.B], I.Number, I.Size);
  case Opcode::VirtualBase:
    tableOf(F[I.A], /*IsForBase=*/true);
    return Pool.advance(F[I.A], Value(), 1);
  case Opcode::Load:
    return load(I);
  case Opcode::Store:
    store(I);
    return {};
  case Opcode::Copy:
    noteUse(F[I.B], I.Number, Use::Read);
    noteUse(F[I.A], I.Number, Use::Write);
    paste(accessed(F[I.A]), I.Number, extract(accessed(F[I.B]), I.Number));
    return {};
  case Opcode::Clear:
    noteUse(F[I.A], I.Number, Use::Write);
    write(accessed(F[I.A]), I.Number, Value::integer(0));
    return {};
  case Opcode::GetLocal:
    // Where branches meet, a number loses its identity.
    return F.Locals[I.Number] = identified(F.Locals[I.Number]);
  case Opcode::SetLocal:
    F.Locals[I.Number] = identified(F[I.A].is(Kind::Unset) ? Value() : F[I.A]);
    return {};
  case Opcode::Binary:
  case Opcode::Convert:
    return compute(I, F[I.A], F[I.B], Pool);
  case Opcode::Return:
    F.Returned = Pool.join(F.Returned, F[I.A]);
    if (F.Exit)
      joinStores(*F.Exit, Now);
    else
      F.Exit = std::move(Now);
    IsAlive = false;
    return {};
  default:
    return call(I);
  }
}

} // namespace culint
