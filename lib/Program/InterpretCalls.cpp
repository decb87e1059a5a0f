#include "Program/Interpreter.h"

#include "Facts/ThreadFunctions.h"

namespace culint {

using Kind = Value::Kind;

/// The steps that a function may take over all its calls, unless it is large.
static constexpr int64_t StepsPerFunction = 20000;
/// Until a program has taken this much, each may take twenty times as many.
/// Nested loops in `main` would else use up the budget of what they call.
static constexpr int64_t StepsAtEase = 4000000;
/// A function this short is part of its caller, so that accessors and
/// wrappers are followed however often they are called.
static constexpr size_t ShortFunction = 64;
/// For all of a library's code, in each program but the first that uses it.
static constexpr int64_t StepsOnBorrowedCode = 400000;
static constexpr size_t MostCallees = 8;

static bool isShort(const Symbol &S) {
  return S.Code.Instructions.size() <= ShortFunction;
}

bool Interpreter::mayEnter(Definition Function, Side On) {
  const Symbol &Callee = *Function.S;
  bool IsAllowed = Top->Depth < DeepestCall, Recurses = false;
  const Frame *Entry = Top;
  for (const Frame *F = Top; F; F = F->Caller) {
    IsAllowed &= F->Function.S != &Callee || F->On != On;
    Recurses |= recurses(*F->Function.S, Callee);
    Entry = F;
  }
  if (Top->Depth >= DeepestCall && !Recurses)
    Notes.Shortfalls.push_back(tooDeep(Entry->Function, here()));
  ProgramNotes::Budget &Own = Notes.budgetOf(Callee);
  int64_t Size = Callee.Code.Instructions.size();
  if (isShort(Callee)) {
    // In a dense call graph, each caller would spend as much on the same few.
    bool IsDry = Top->Pays->Spent >= 64 * StepsPerFunction;
    Notes.HasRunDry |= IsDry;
    IsAllowed &= !IsDry && !(Own.IsCostly && Notes.HasRunDry);
  } else {
    int64_t Most = StepsPerFunction * (Notes.SpentInAll < StepsAtEase ? 20 : 1);
    IsAllowed &= Own.Spent < std::max(Most, 4 * Size) &&
                 (Notes.SpentOnBorrowed < StepsOnBorrowedCode ||
                  !Notes.isBorrowed(*Function.In));
  }
  Own.WasRefused |= !IsAllowed;
  return IsAllowed;
}

Value Interpreter::enter(Definition Callee, Side On, const Call &C,
                         const Launch *Under) {
  ProgramNotes::Budget &Own = Notes.budgetOf(*Callee.S);
  Frame F{.Function = Callee,
          .On = On,
          .Given = &C,
          .Caller = Top,
          .Pays = &Own,
          .Under = Under};
  const Instruction *Site = Callee.S->Code.Instructions.data();
  if (Top) {
    F.Depth = Top->Depth + 1;
    F.Under = Under ? Under : Top->Under;
    F.Pays = isShort(*Callee.S) ? Top->Pays : F.Pays;
    Site = Top->At;
  }
  CallContext *&Known = (Top ? *Top->Context : Outermost).calleeAt(Site);
  if (!Known)
    Known = new (Contexts.Allocate()) CallContext;
  F.Context = Known;
  int64_t Before = F.Pays->Spent;
  Value Result = runBody(F);
  Own.IsCostly |= F.Pays->Spent - Before > StepsPerFunction;
  return Result;
}

Value Interpreter::callUnknown(const Call &C, bool IsProjectCode,
                               bool IsForeign) {
  if (IsProjectCode || IsForeign)
    mayWaitForAll();
  for (const Passed &Each : C.Arguments) {
    // A library that is given a callback runs the project's code.
    IsProjectCode |= llvm::any_of(Each.V.options(), [](const Value &Option) {
      return Option.is(Kind::Function) && !Option.Named->isKernel();
    });
    // On the host, either may pin what it is given.
    forget(Each.V, Each.PointsToConst,
           (IsProjectCode || IsForeign) && side() == Side::Host);
  }
  if (C.Result)
    forget(*C.Result);
  if (IsProjectCode)
    forgetGlobals();
  return {};
}

static bool isThreadRank(const Symbol &Callee) {
  std::optional<ThreadRole> Role = threadRoleOf(Callee.LibraryName);
  return Role == ThreadRole::BlockRank || Role == ThreadRole::GridRank ||
         Role == ThreadRole::TileRank || Role == ThreadRole::GroupRank;
}

static Name parameterName(const Symbol &Function, size_t Index) {
  const std::vector<Name> &Names = Function.Code.Parameters;
  return Index < Names.size() ? Names[Index] : Name();
}

void Interpreter::touch(const KnownFunction &Known, const Symbol &Callee,
                        const Call &C) {
  bool IsNumber = Known.Does == Effect::TouchesNumber;
  for (const Passed &Each : C.Arguments) {
    if ((Each.PointeeSize != 0 || IsNumber) && !Callee.MayUseDevice)
      accessed(Each.V, Callee.Spelling);
    if (IsNumber && Each.PointsToConst)
      noteUse(Each.V, 1, Use::Read);
  }
}

Value Interpreter::callFunction(Definition Callee, Call C) {
  if (!Callee)
    return callUnknown(C, /*IsProjectCode=*/true);
  const Symbol &S = *Callee.S;
  if (S.IsLibrary && orderCall(S, C))
    return {};
  if (const KnownFunction *Known = findKnownFunction(S.LibraryName)) {
    if (Known->Does == Effect::CopiesVolume)
      return copyVolume(S, C);
    for (FlowObserver *Observer : Observers)
      Observer->onKnownCall(*this, *Known, S, C);
    if (Known->Does != Effect::Touches && Known->Does != Effect::TouchesNumber)
      return callKnown(*Known, S, C);
    touch(*Known, S, C);
  }
  if (S.IsLibrary && side() == Side::Host &&
      isDeviceAlgorithm(S.LibraryName.str()))
    return callAlgorithm(Callee, C);
  bool RunsHere = side() == Side::Host ? S.hasHostCode() : S.hasDeviceCode();
  if (S.Code.empty() || !RunsHere || !mayEnter(Callee, side())) {
    if (!S.Code.empty())
      mayWaitForAll();
    if (S.IsLibrary && KernelUses && isThreadRank(S))
      return Value::sampled(0, Sampling::FirstThread);
    return callUnknown(C,
                       !S.IsLibrary && (S.IsDefined || Notes.P.isOpen() ||
                                        !Notes.P.isComplete()),
                       /*IsForeign=*/!S.IsLibrary);
  }

  if (S.IsLibrary || Top->Function.S->IsLibrary)
    return enter(Callee, side(), C);
  for (auto [Index, Each] : llvm::enumerate(C.Arguments))
    Each.V =
        traced(Each.V, Step::Kind::Passed, S.Spelling, parameterName(S, Index));
  return traced(enter(Callee, side(), C), Step::Kind::Returned, S.Spelling);
}

Value Interpreter::onEachPath(size_t Count, function_ref<Value(size_t)> Take) {
  if (Count == 1)
    return Take(0);
  Store Before = Now;
  std::optional<Store> After;
  Value Result = Value::unset();
  for (size_t Path = 0; Path != Count; ++Path) {
    Now = Before;
    Now.Forks.push_back(++ForkCount);
    IsAlive = true;
    Value V = Take(Path);
    if (!IsAlive)
      continue;
    Result = Pool.join(Result, V);
    if (After)
      joinStores(*After, Now);
    else
      After = std::move(Now);
  }
  IsAlive = After.has_value();
  Now = IsAlive ? std::move(*After) : Store();
  return Result;
}

/// The options of \p V if they are few and all of kind \p K, or else none.
static SmallVector<Value, 4> targetsOf(const Value &V, Kind K) {
  SmallVector<Value, 4> Targets;
  if (V.options().size() <= MostCallees &&
      V.ifAlways([&](const Value &Option) { return Option.is(K); }))
    llvm::copy_if(V.options(), std::back_inserter(Targets),
                  [](const Value &Option) { return !Option.isNull(); });
  return Targets;
}

Value Interpreter::callEach(const Value &Callee, const Call &C) {
  for (FlowObserver *Observer : Observers)
    Observer->onIndirectCall(*this, Callee);
  SmallVector<Value, 4> Targets = targetsOf(Callee, Kind::Function);
  if (Targets.empty())
    return callUnknown(C, /*IsProjectCode=*/true);
  return onEachPath(Targets.size(), [&](size_t Path) {
    const Value &Target = Targets[Path];
    return callFunction(Notes.P.resolve(*Target.In, Target.Named->Key, side()),
                        C);
  });
}

Value Interpreter::tableOf(const Value &Address, bool IsForBase) {
  Value Table = read(accessed(Address), sizeof(void *));
  for (FlowObserver *Observer : Observers)
    Observer->onTableUse(*this, Table, IsForBase);
  return Table;
}

Value Interpreter::callVirtual(const Instruction &I, Call C) {
  SmallVector<Value, 4> Tables =
      targetsOf(tableOf(C[0], /*IsForBase=*/false), Kind::VTable);
  if (Tables.empty()) {
    Notes.CallsUnknownTable = true;
    return callUnknown(C, /*IsProjectCode=*/true);
  }
  Value This = C[0];
  return onEachPath(Tables.size(), [&](size_t Path) {
    const Value &Table = Tables[Path];
    for (const Override &Slot : Table.Named->Overrides)
      if (Slot.Declared == I.Label) {
        if (Notes.Used)
          Notes.Used->insert(Slot.Final);
        C.Arguments[0].V = Pool.offset(This, Slot.ThisOffset - Table.Number);
        return callFunction(Notes.P.resolve(*Table.In, Slot.Final, side()), C);
      }
    return callUnknown(C, /*IsProjectCode=*/true);
  });
}

Launch Interpreter::configuration(const Value &Grid, const Value &Block,
                                  const Value &SharedBytes) {
  Launch How{.SharedBytes = SharedBytes};
  for (size_t Axis = 0; Axis != How.Grid.size(); ++Axis) {
    How.Grid[Axis] =
        read(Pool.offset(Grid, Axis * sizeof(uint32_t)), sizeof(uint32_t));
    How.Block[Axis] =
        read(Pool.offset(Block, Axis * sizeof(uint32_t)), sizeof(uint32_t));
  }
  return How;
}

void Interpreter::launchKernel(Launch How, Call C) {
  How.Where = here();
  How.Arguments = C.Arguments;
  const Launch &Started = *Pool.keep(How);
  for (FlowObserver *Observer : Observers)
    Observer->onLaunch(*this, Started);
  Definition Kernel = How.Kernel;
  Step Crossing{Step::Kind::Launched, How.Where, How.Spelling};
  auto Transfer = [&](const Value &V) {
    if (V.isPointer() && side() == Side::Host)
      for (FlowObserver *Observer : Observers)
        Observer->onTransfer(*this, V);
  };
  for (auto [Index, Each] : llvm::enumerate(C.Arguments)) {
    Crossing.Detail = Kernel && Kernel.S->isKernel()
                          ? parameterName(*Kernel.S, Index)
                          : Name();
    if (Each.ObjectSize == 0) {
      Each.V = Pool.withStep(Each.V, Crossing);
      Transfer(Each.V);
      continue;
    }
    Contents Bytes = extract(accessed(Each.V), Each.ObjectSize);
    Bytes.addStep(Crossing, Pool);
    Bytes.forEachPointer(Transfer);
    Each.V = newSlot(Index + 1);
    paste(Each.V, Each.ObjectSize, Bytes);
  }
  startKernel(Started, C);
}

void Interpreter::runKernel(const Launch &Started, Call C) {
  Definition Kernel = Started.Kernel;
  if (!Kernel || Kernel.S->Code.empty() || !mayEnter(Kernel, Side::Device)) {
    callUnknown(C, /*IsProjectCode=*/false);
    for (Object *Variable : MutableGlobals)
      if (Variable->In != Memory::HostStatic &&
          Variable->Variable.S->In != Space::Constant)
        forget(addressOf(*Variable));
    return;
  }
  // A pointer of unknown origin is not followed, but is still told from others.
  for (const Instruction &I : Kernel.S->Code.Instructions)
    if (I.Op == Opcode::Parameter && I.isPointer() &&
        static_cast<size_t>(I.Number) < C.Arguments.size() &&
        C[I.Number].is(Kind::Unknown))
      C.Arguments[I.Number].V =
          addressOf(objectHere(Memory::Unknown, I.Number + 1));
  // The host goes on whatever becomes of the kernel.
  Store Before = Now;
  enter(Kernel, Side::Device, C, &Started);
  if (!std::exchange(IsAlive, true))
    Now = std::move(Before);
}

void Interpreter::launchEach(const Value &Kernel, const Launch &How,
                             function_ref<Call(const Symbol &)> ArgumentsFor) {
  SmallVector<Value, 4> Targets = targetsOf(Kernel, Kind::Function);
  if (Targets.empty())
    return launchKernel(How, ArgumentsFor(Symbol()));
  onEachPath(Targets.size(), [&](size_t Path) {
    const Value &Target = Targets[Path];
    // The stub leads to the unit that has the kernel.
    Name Key = Target.Named->Key;
    const Module &Home = *Notes.P.resolve(*Target.In, Key, Target.Taken).In;
    Definition Code{&Home, Home.find(Key, Side::Device)};
    Launch Each = How;
    Each.Kernel = Code;
    Each.Spelling = Target.Named->Spelling;
    launchKernel(Each, ArgumentsFor(Code ? *Code.S : *Target.Named));
    return Value();
  });
}

Value Interpreter::call(const Instruction &I) {
  const Frame &F = *Top;
  Call C;
  for (const Argument &Each : F.code().argumentsOf(I))
    C.Arguments.push_back({F[Each.Value], Each.ObjectSize, Each.PointsToConst,
                           Each.PointeeSize, Each.InnerSize, Each.PointsToRow});
  if (I.B != NoRegister)
    C.Result = F[I.B];

  switch (I.Op) {
  case Opcode::Call: {
    Definition Callee = Notes.P.resolve(module(), I.Label, side());
    Value Result = callFunction(Callee, std::move(C));
    if (Result == Value() && Callee && side() == Side::Host &&
        Callee.S->LibraryName.str().starts_with("cu"))
      Statuses.insert((Result = identified(Result)).Number);
    return Result;
  }
  case Opcode::CallIndirect:
    return callEach(F[I.A], C);
  case Opcode::CallVirtual:
    return callVirtual(I, std::move(C));
  case Opcode::Launch: {
    Launch How = configuration(C[0], C[1], C[2]);
    // With a label, it stands for whatever launch that wrapper makes.
    How.MayBeCooperative = static_cast<bool>(I.Label);
    How.Stream = streamHandle(C[3], {});
    C.Arguments.erase(C.Arguments.begin(),
                      C.Arguments.begin() + LaunchConfigSize);
    launchEach(F[I.A], How, [&](const Symbol &) { return C; });
    return {};
  }
  default:
    return runAsm(I, C);
  }
}

} // namespace culint
