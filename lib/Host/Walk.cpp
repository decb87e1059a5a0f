#include "Host/Walk.h"

#include "Exec/AsmVisit.h"
#include "Exec/Placement.h"
#include "Kernel/KernelAnalysis.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

/// Past these steps in one call or one launch, its loops are walked thriftily.
static constexpr int64_t HostStepsAtEase = 200000, KernelStepsAtEase = 50000;
/// Past these, a walk leaves the host's functions to walks of their own, so
/// that its terms do not outgrow the memory.
static constexpr int64_t MaxStepsInWalk = 8000000;

Walk::Walk(ProgramNotes &Notes, ArrayRef<FlowObserver *> Observers)
    : Notes(Notes), Observers(Observers), M(Notes.P, Notes.Code, *this),
      Queues(M, Observers), Kernels(M, Notes, Queues, *this, Observers),
      Searches(M, Notes), Recorder(M) {
  for (FlowObserver *Observer : Observers)
    Observer->onWalkBegin(Recorder);
  Kernels.OnTransfer = [this](const Value &Pointer) {
    Searches.noteUse(Pointer);
    tell(&FlowObserver::onTransfer, Pointer);
  };
  Kernels.OnSummary = [this](KernelSummary Kernel) {
    M.Log.defer([this, Kernel = std::move(Kernel), Route = Searches.route()] {
      check(Kernel, Route);
    });
  };
}

void Walk::check(const KernelSummary &Kernel, ArrayRef<RoutePoint> Route) {
  if (!Notes.Fingerprints.insert(Kernel.fingerprint()).second &&
      !Kernel.Run->StartsEarly)
    return;
  auto Replays = [&](const LaunchWitness &Witness, bool InOnePhase) {
    return Searches.replaysThreads(Kernel, Route, Witness, InOnePhase);
  };
  Notes.Tables.trim();
  KernelAnalysis Threads(M.Solver, Kernel, Notes.Tables, Notes.Fruitless,
                         Replays);
  Threads.HasIdleAssertion = Kernel.Run->Kernel.S->HasIdleAssertion ||
                             llvm::any_of(Route, [](const RoutePoint &Each) {
                               return Each.In.S->HasIdleAssertion;
                             });
  for (FlowObserver *Observer : Observers)
    Observer->onKernel(Threads);
}

Call Walk::argumentsOf(Definition Entry, Side On, const Cause &Why) {
  const Body &Code = *Entry.S->Code;
  Call Given;
  Given.Result =
      M.Values.addressOf(M.Regions.allocate(Memory::Unknown, Contents()), On);
  Given.Arguments.resize(Code.Parameters.size());
  for (const Instruction &I : Code.Instructions) {
    if (I.Op != Opcode::Parameter)
      continue;
    Name Spelling = Code.Parameters[I.Number];
    OpaqueSource From{.Gives = {.K = Why.Is == Reason::Caller
                                         ? FreeVariable::Kind::Input
                                         : FreeVariable::Kind::Unknown,
                                .Spelling = Spelling,
                                .Why = Why},
                      .Key = keyOfParameter(I.Number),
                      .IsFromCaller = true};
    // The system puts the program's arguments on its stack.
    if (Searches.StartsProgram)
      From.PointsInto = Memory::HostStack;
    bool IsArgumentCount = Searches.StartsProgram && I.Number == 0;
    if (IsArgumentCount || I.Size != 0 || Spelling.str() == "this")
      From.Range.Min = 1;
    if (IsArgumentCount)
      From.Gives.Usual = 1;
    Value &V = Given.Arguments[I.Number].V;
    V = M.Reads.typed(M.Values.newBytes(From),
                      I.Size != 0 ? ScalarType::pointer() : I.Type);
    if (V.target() && On == Side::Device) {
      V.Taken = On;
      V.Target->IsKernelArgument = true;
      V.Target->In = I.Size != 0 ? Memory::DeviceStack : Memory::Unknown;
    }
  }
  return Given;
}

void Walk::runMain(Definition Main) {
  Start = Main;
  Notes.HasMain = true;
  M.Named.AreFresh = Searches.StartsProgram = true;
  Queues.Order.setDevice(0);
  // In an open program, the other units may belong to another `main`.
  for (const Module *Unit : Notes.P.Members)
    for (const Reached &R : Unit->reached(Side::Host))
      if (R.S->IsRoot && !R.S->Code.empty() &&
          (Unit == Main.In || !Notes.P.isOpen())) {
        Call Given;
        if (Region *Variable =
                R.S->isFunction() ? nullptr : M.Named.variable({Unit, R.S}))
          Given.Result = M.Values.addressOf(*Variable, Side::Host);
        PathState Before = M.Now;
        enter(M, {Unit, R.S}, Side::Host, Given);
        if (!std::exchange(M.IsAlive, true))
          M.Now = Before;
      }
  if (Notes.P.isOpen() || !Notes.P.Libraries.empty() || !Notes.P.isComplete())
    M.Named.AreFresh = false;
  Call Given = argumentsOf(Main, Side::Host,
                           {Reason::Caller, Main.S->Spelling, Main.S->Where});
  Recorder.startAt(Main, Given, /*IsMain=*/true);
  enter(M, Main, Side::Host, Given);
  finish();
}

void Walk::runAlone(Definition Entry, Side On) {
  Start = Entry;
  IsOfHost = On == Side::Host;
  Notes.WalkedAlone.insert({Entry.S, On});
  // What the program itself passes is no input: it is only not known here.
  // Nor has an executable other callers, even if its `main` is in a lost unit.
  const Program &P = Notes.P;
  bool IsClosed = P.Link.Kind == TargetKind::Executable &&
                  !P.Link.ExportsSymbols && (Notes.HasMain || !P.isComplete());
  Name Key = Entry.S->Key;
  bool WasRefused = Notes.Spending.of(*Entry.S).WasRefused;
  bool HasOtherCallers =
      IsOfHost && !IsClosed &&
      (P.isEntryPoint(Key) || (!WasRefused && !P.calls(Key)) ||
       (WasRefused && P.Link.Kind == TargetKind::SharedLibrary &&
        Entry.S->Links == Linkage::Strong && P.isVisibleOutside(Key)));
  IsFromOutside =
      HasOtherCallers && !WasRefused && (P.binds(Key) || !P.calls(Key));
  Reason Why = HasOtherCallers ? Reason::Caller
               : WasRefused    ? Reason::Budget
                               : Reason::NoContext;
  Call Given = argumentsOf(Entry, On, {Why, Entry.S->Spelling, Entry.S->Where});
  if (HasOtherCallers)
    Recorder.startAt(Entry, Given, /*IsMain=*/false);
  if (IsOfHost)
    enter(M, Entry, On, Given);
  else
    Kernels.runAlone(Entry, Given);
  finish();
}

void Walk::runPart(Definition Function, BlockId First) {
  Start = Function;
  Searches.IsOfPart = true;
  Known = Notes.visitedIn(Function, Side::Host);
  enter(M, Function, Side::Host, {}, nullptr, First);
  finish();
}

void Walk::finish() {
  M.Log.commit();
  for (FlowObserver *Observer : Observers)
    Observer->onWalkEnd();
}

void Walk::charge() {
  if (Current.Pays)
    Notes.Spending.charge(*Current.Pays, *Current.In, M.Steps - Charged);
  Charged = M.Steps;
}

bool Walk::leavesToOthers(const Module &From, Name Key) {
  const Module *Definer = Notes.P.definerFor(From, Key, Side::Host);
  if (!Definer || Notes.Spending.admits(*Definer))
    return false;
  Notes.LeftToOthers.insert({Definer, Key});
  return true;
}

std::optional<Reason> Walk::refuses(Definition Callee, Side On) {
  const Frame &Top = *M.Stack.Top;
  bool IsRunning = false, Recurses = false;
  for (const Frame *F = &Top; F; F = F->Caller) {
    IsRunning |= F->Function.S == Callee.S && F->On == On;
    Recurses |= recurses(*F->Function.S, *Callee.S);
  }
  bool IsTooDeep = Top.Depth >= MaxCallDepth;
  if (IsTooDeep && !Recurses)
    Notes.LimitsHit.push_back(tooDeep(Start, here()));
  charge();
  bool IsWalkOver =
      On == Side::Host &&
      M.Steps > MaxStepsInWalk * (Budgets::isShort(*Callee.S) ? 2 : 1);
  if (!IsRunning && !IsTooDeep && !IsWalkOver &&
      Notes.Spending.allows(Callee, *Current.Pays))
    return std::nullopt;
  Notes.Spending.of(*Callee.S).WasRefused = true;
  // So that it has a footprint.
  Notes.visitedIn(Callee, On);
  return IsRunning || IsTooDeep ? Reason::Recursion : Reason::Budget;
}

void Walk::account(Frame &F, function_ref<void()> Run) {
  const Symbol &Function = *F.Function.S;
  llvm::SaveAndRestore Blocks(Visited,
                              F.Model || (Function.IsLibrary && !Notes.Used)
                                  ? nullptr
                                  : &Notes.visitedIn(F.Function, F.On));
  M.Steps += Function.Code.size() / 8;
  if (F.Model)
    return Run();
  charge();
  llvm::SaveAndRestore Outer(Current);
  if (!Current.Pays || !Budgets::isShort(Function)) {
    Budgets::Account &Own = Notes.Spending.of(Function);
    Current = {&Own, F.Function.In, Own.Spent};
  }
  int64_t Before = Current.Pays->Spent;
  Run();
  charge();
  Notes.Spending.noteCall(Function, Current.Pays->Spent - Before);
}

bool Walk::entersBlock(const Frame &F, BlockId Id) {
  if (F.Depth == 0 && Searches.IsOfPart && F.Function == Start && Known[Id])
    return false;
  if (Visited && !Visited->test(Id)) {
    Visited->set(Id);
    M.Log.onRollback([Blocks = Visited, Id] { Blocks->reset(Id); });
  }
  M.Overrun =
      F.On == Side::Device
          ? (M.Steps - Kernels.FirstStep) / KernelStepsAtEase
          : (Current.Pays->Spent - Current.SpentBefore + M.Steps - Charged) /
                HostStepsAtEase;
  if (const Block &B = F.code().Blocks[Id]; Notes.Used)
    for (const Instruction &I :
         ArrayRef(F.code().Instructions).slice(B.Begin, B.End - B.Begin))
      if (I.usesSymbol())
        Notes.Used->Symbols.insert(I.Label);
  return true;
}

void Walk::launch(const Instruction &I, const Call &C) {
  Searches.noteLaunch();
  Kernels.launch(I, C);
}

std::optional<Value> Walk::onEffect(const EffectCall &E) {
  Recorder.noteEffect(E);
  if (E.Is.By != Performer::Container && !E.Is.IsInContainer) {
    if (side() == Side::Host &&
        (E.does(Primitive::Copy) || E.does(Primitive::Fill) ||
         E.does(Primitive::Free) || E.Is.isOfWork())) {
      Searches.noteUse(E.subject());
      Searches.noteUse(E[Operand::From]);
    }
    tell(&FlowObserver::onEffect, E);
  }
  if (E.does(Primitive::Launch)) {
    Searches.noteLaunch();
    Kernels.launch(E);
  } else if (E.does(Primitive::CallOnDevice)) {
    Kernels.callOnDevice(E.subject(), E.Callee.Spelling);
  }
  return side() == Side::Host ? Queues.onEffect(E) : std::nullopt;
}

void Walk::onUse(const MemoryUse &Used) {
  if (Used.IsDereference)
    tell(&FlowObserver::onAccess, Used);
  if (side() == Side::Host) {
    Searches.noteUse(Used.Address);
    if (Used.How == Use::Read)
      Queues.onHostRead(Used);
    return;
  }
  if (memoryAt(Used.Address) == Memory::DeviceStack)
    return;
  if (memoryAt(Used.Address) != Memory::Shared && launch())
    Kernels.noteUse(Used);
  if (Used.How == Use::Read || Used.How == Use::Unknown ||
      Used.How == Use::Poll)
    return;
  for (const Value &Option : Used.Address.options())
    if (Option.target())
      Writes.add(
          launch(), *Option.Target,
          M.Regions
              .placeOf(Option, Used.Bytes && Used.Bytes->isConstant()
                                   ? 8 * static_cast<int64_t>(std::min<Wide>(
                                             Used.Bytes->Number, INT32_MAX))
                                   : Span::Far)
              .Bits,
          [&](DeviceWrites::Write &New) {
            New.Path = M.Stack.devicePath();
            New.Where = here();
          });
}

void Walk::onPointerStored(const Value &Address, const Value &Pointer) {
  if (Notes.Used && Pointer.table() && memoryAt(Address) != Memory::DeviceStack)
    Notes.Used->EscapedTables.insert(Pointer.table()->Key);
  if (side() == Side::Host && Address.ifAlways([](const Value &Option) {
        return memoryAt(Option) == Memory::Device ||
               memoryAt(Option) == Memory::DeviceStatic;
      }))
    Kernels.OnTransfer(Pointer);
}

void Walk::onByteOffset(const Instruction &I, const Value &Base,
                        const Value &Index) {
  tell(&FlowObserver::onByteOffset, I, M.Reads.feasible(Base), Index);
}

/// Whether \p Callee is one function whose address has been in no memory but
/// the locals of \p Caller, and so is the same whoever launches the kernel.
static bool isNamedByKernel(const Value &Callee, const Body &Caller) {
  for (const Step *Each = Callee.Trace; Each; Each = Each->Previous)
    if (Each->K == Step::Kind::Launched || Each->K == Step::Kind::Copied ||
        (Each->K == Step::Kind::Stored &&
         llvm::none_of(Caller.Instructions, [&](const Instruction &I) {
           return I.Op == Opcode::SetLocal && I.Label == Each->Subject;
         })))
      return false;
  return Callee.function() && Callee.Taken == Side::Device;
}

void Walk::noteIndirectCall(const Value &Target) {
  if (const Launch *Run = M.Stack.launch())
    Run->CallsIndirectly |= !isNamedByKernel(Target, M.Stack.Top->code());
  M.CallsUnknownPointer |= !Target.ifAlways(
      [](const Value &Option) { return Option.function() || Option.table(); });
}

void Walk::onIndirectCall(const Value &Callee) {
  noteIndirectCall(Callee);
  if (side() == Side::Host)
    Searches.noteUse(Callee);
  tell(&FlowObserver::onIndirectCall, Callee);
}

void Walk::onTableUse(const Value &Table, const Instruction &By) {
  noteIndirectCall(Table);
  if (side() == Side::Host)
    Searches.noteUse(Table);
  tell(&FlowObserver::onTableUse, Table, By.Op == Opcode::VirtualBase);
  if (!Notes.Used || By.Op == Opcode::VirtualBase)
    return;
  Notes.Used->CallsUnknownTable |= !Table.ifAlways(std::mem_fn(&Value::table));
  for (const Value &Option : Table.options())
    for (const Override &Slot : Option.table()
                                    ? ArrayRef(Option.table()->Overrides)
                                    : ArrayRef<Override>())
      if (Slot.Declared == By.Label)
        Notes.Used->Symbols.insert(Slot.Final);
}

void Walk::onDecision(const Term *Condition) {
  if (side() == Side::Device)
    return;
  Recorder.noteDecision(Condition);
  tell(&FlowObserver::onDecision, Condition);
}

void Walk::onAsm(const AsmVisit &Visit) { tell(&FlowObserver::onAsm, Visit); }

const Launch *Walk::launch() const {
  const Launch *Under = M.Stack.launch();
  return Under && Under->Where ? Under : nullptr;
}

Value Walk::peek(const Value &Address, int64_t Bytes) {
  Value All;
  for (const Value &Option : Address.options())
    if (!Option.isNull())
      All = M.Values.merge(
          All, MemoryModel::isFollowed(Option)
                   ? M.Regions.contentsOf(*Option.Target)
                         .read(M.Regions.placeOf(Option, 8 * Bytes), M.Values)
                   : Value::opaque());
  if (All.term())
    All.Number = M.Solver.simplify(M.Now.Path, All.Number);
  return M.Reads.feasible(All);
}

bool Walk::isGuarded(const Value &Pointer) const {
  return llvm::any_of(Pointer.options(), [&](const Value &Option) {
    return Option.target() &&
           llvm::any_of(assumptionsOf(M.Now.Path,
                                      lengthOf(commonPrefix(Option.Target->Born,
                                                            M.Now.Path))),
                        [](const Assumption *Each) {
                          return Each->K != Assumption::Kind::Given &&
                                 !Each->IsOnDevice && Each->MayGuard;
                        });
  });
}

void Walk::concludeOnPointer(const Value &Option, bool IsMixed,
                             PointerCallback Conclude) {
  Searches.noteFault(Option);
  M.Log.defer([this, At = Searches.here(), Option, IsMixed,
               Conclude = std::move(Conclude)]() mutable {
    Conclude([&] { return Searches.searchPointer(At, Option, IsMixed); });
  });
}

void Walk::concludeOnAccess(AccessFault Fault, NumberCallback Conclude) {
  Fault.Is.Path = M.Now.Path;
  M.Log.defer([this, Run = M.Stack.launch(), Route = Searches.route(),
               View = M.DeviceView, Fault = std::move(Fault),
               Conclude = std::move(Conclude)]() mutable {
    Conclude([&](Box &Witness) {
      return Searches.searchAccess(Run, View, Route, std::move(Fault), Witness);
    });
  });
}

FlowPoint::Replayer Walk::replayer() {
  return [this, Run = M.Stack.launch(), Route = Searches.route(),
          View = M.DeviceView](const Rerun &Wanted) {
    return Searches.reruns(Run, View, Route, Wanted);
  };
}

void Walk::concludeOnNumbers(const NumberFault &Fault,
                             NumberCallback Conclude) {
  M.Log.defer([this, At = Searches.here(), Route = Searches.route(), Fault,
               Conclude = std::move(Conclude)]() mutable {
    Conclude([&](Box &Witness) {
      return Searches.searchNumbers(At, Route, Fault, Witness);
    });
  });
}

} // namespace culint
