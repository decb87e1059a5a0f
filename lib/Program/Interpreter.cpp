#include "Program/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace culint {

using Kind = Value::Kind;

/// Nearly every loop settles in one pass or two.
static constexpr unsigned MostPasses = 6;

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

bool Interpreter::isDeadCode() {
  const Frame *Entry = Top;
  while (Entry->Caller)
    Entry = Entry->Caller;
  return Entry->On == Side::Host && Notes.isUnused(*Entry->Function.S);
}

void Interpreter::onceSettled(Action Later) {
  if (Top)
    Top->Unsettled.emplace_back(Top->InBlock, std::move(Later));
  else
    Later();
}

Value Interpreter::traced(const Value &V, Step::Kind K, Name Subject,
                          Name Detail) {
  return V.isPointer() ? Pool.withStep(V, {K, here(), Subject, Detail}) : V;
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

bool Interpreter::joinStores(Store &Into, const Store &From,
                             const Block *LoopEnd) {
  Into.IsOffSample &= From.IsOffSample;
  bool Changed = Into.Order.join(From.Order, LoopEnd);
  Changed |= Into.join(
      From, [&](unsigned Index) -> const Contents & { return *Initial[Index]; },
      Pool);
  return Changed;
}

Value Interpreter::runBody(Frame &F) {
  const Body &Code = F.code();
  F.Registers.resize(Code.Instructions.size());
  F.Locals.resize(Code.LocalCount, Value::unset());
  F.Pays->Spent += 1 + Code.Instructions.size() / 8;
  Top = &F;
  runBlocks(F);
  Top = F.Caller;

  IsAlive = F.Exit.has_value();
  Now = IsAlive ? std::move(*F.Exit) : Store();
  for (Object *Slot : F.Slots)
    release(*Slot);
  for (auto &[Block, Later] : F.Unsettled)
    onceSettled(std::move(Later));
  return F.Returned;
}

/// Past a loop, its counters are no longer what they were at first, and the
/// work that it starts has been started.
void Interpreter::enterBlock(Frame &F, const ProgramNotes::Loops &Loops) {
  if (F.InBlock == 0)
    return;
  for (BlockId Head : F.code().Blocks[F.InBlock - 1].Next) {
    if (Head >= F.InBlock)
      continue;
    for (uint32_t Local : Loops.find(Head)->second)
      F.Locals[Local].Sampled = Sampling::None;
    Now.Order.reach(F.code().Blocks[F.InBlock]);
  }
}

/// Always takes the earliest block that waits. Blocks are in source order, so
/// branches meet before they go on, and a loop settles before it is left.
void Interpreter::runBlocks(Frame &F) {
  const Body &Code = F.code();
  const ProgramNotes::Loops &Loops = Notes.loopsOf(Code);
  std::map<BlockId, State> Waiting, LoopHeads;
  DenseMap<BlockId, unsigned> Passes;
  bool IsBorrowed = Notes.isBorrowed(*F.Function.In);

  Sampling OfLoop =
      F.On == Side::Host ? Sampling::FirstPass : Sampling::FirstThread;
  auto Join = [&](State &Into, const State &From, bool IsBack) {
    // A loop ends after the block that jumps back.
    bool Changed =
        joinStores(Into.Memory, From.Memory,
                   IsBack ? Code.Blocks.data() + F.InBlock + 1 : nullptr);
    for (auto [Old, Other] : llvm::zip_equal(Into.Locals, From.Locals))
      if (Old != Other) {
        Value New = Pool.join(Old, Other);
        Changed |= isNews(Old, New);
        if (IsBack && !New.is(Kind::Choice))
          New.setSample(Old.sample(), std::max(Old.Sampled, OfLoop));
        Old = New;
      }
    F.Pays->Spent += Into.Locals.size() / 8;
    return Changed;
  };
  auto Send = [&](BlockId To, State Carried) {
    if (auto Loop = Loops.find(To); Loop != Loops.end()) {
      bool IsBack = To <= F.InBlock;
      // A counter would only cost a pass to become unknown.
      for (uint32_t Local : Loop->second)
        if (Value &V = Carried.Locals[Local]; V.is(Kind::Integer) && !IsBack)
          V = Value::sampled(V.Number, OfLoop);
      auto [Head, IsNew] = LoopHeads.try_emplace(To, Carried);
      bool Changed = IsNew || Join(Head->second, Carried, IsBack);
      if (IsBack && (!Changed || ++Passes[To] >= MostPasses))
        return;
      State &Next = Waiting[To] = Head->second;
      // No pass will follow that could show what this one waits for.
      if (Passes.lookup(To) + 1 >= MostPasses && F.On == Side::Host)
        Next.Memory.Order.wait(AllQueues);
    } else if (auto It = Waiting.find(To); It != Waiting.end()) {
      Join(It->second, Carried, /*IsBack=*/false);
    } else {
      Waiting.emplace(To, std::move(Carried));
    }
  };

  for (F.InBlock = 0;;) {
    const Block &B = Code.Blocks[F.InBlock];
    if (!Loops.empty())
      llvm::erase_if(F.Unsettled,
                     [&](const auto &Each) { return Each.first == F.InBlock; });
    F.Pays->Spent += B.End - B.Begin;
    Notes.SpentOnBorrowed += IsBorrowed ? B.End - B.Begin : 0;
    IsAlive = true;
    if (!Loops.empty())
      enterBlock(F, Loops);
    for (Register R = B.Begin; R != B.End && IsAlive; ++R) {
      F.At = &Code.Instructions[R];
      if (Notes.Used && F.At->usesSymbol())
        Notes.Used->insert(F.At->Label);
      F.Registers[R] = execute(*F.At);
    }

    auto [First, Second] = B.Next;
    if (Value Condition = F[B.Condition];
        Second != NoBlock && Condition.is(Kind::Integer)) {
      First = Condition.isNull() ? Second : First;
      Second = NoBlock;
    }
    if (IsAlive && Second != NoBlock) {
      State Other{Now, F.Locals};
      takeBranch(0, Now);
      takeBranch(1, Other.Memory);
      Send(Second, std::move(Other));
    }
    if (IsAlive && First != NoBlock)
      Send(First, {std::move(Now), std::move(F.Locals)});
    if (Waiting.empty())
      return;
    auto Next = Waiting.extract(Waiting.begin());
    F.InBlock = Next.key();
    Now = std::move(Next.mapped().Memory);
    F.Locals = std::move(Next.mapped().Locals);
  }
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
  noteTransfer(Address, V);
  noteUse(Address, I.Size, I.IsVolatile ? Use::Signal : Use::Write);
  write(accessed(Address), I.Size, identified(V));
}

Value Interpreter::execute(const Instruction &I) {
  Frame &F = *Top;
  switch (I.Op) {
  case Opcode::Nothing:
    return {};
  case Opcode::Constant: {
    Value V = Value::integer(I.Number);
    V.Stride = I.Size | (I.IsFloating ? Value::OfFloats : 0);
    return V;
  }
  case Opcode::Parameter:
    return identified((*F.Given)[I.Number]);
  case Opcode::Result:
    return F.Given->Result.value_or(Value());
  case Opcode::Slot: {
    Value Address = newSlot();
    Address.Target->Bytes = Value::integer(I.Number);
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
        Observer->onByteOffset(*this, I, F[I.B]);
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
