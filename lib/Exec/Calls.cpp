// Into each call, with that call's own arguments.

#include "Exec/Machine.h"

#include "Models/LibraryNames.h"

namespace culint {

using Kind = Value::Kind;

static Value enterFrame(Machine &M, Frame &F, BlockId First) {
  Frame *Caller = F.Caller = M.Stack.Top;
  F.Depth = Caller ? Caller->Depth + 1 : 0;
  F.Key = Caller ? Caller->siteKey() : 0;
  F.Under = F.Under || !Caller ? F.Under : Caller->Under;
  F.Registers.resize(F.code().Instructions.size(), Value::opaque());
  M.Stack.Top = &F;
  PersistentArray<Value> Outer = std::exchange(M.Now.Locals, {});
  F.CallersLocals = &Outer;
  F.LastRegion = M.Regions.lastSerial();
  Value Result;
  M.Env.account(F, [&] { Result = runBody(M, F, First); });
  M.Now.Locals = std::move(Outer);
  for (Region *Slot : F.Slots)
    M.Regions.release(*Slot);
  M.Stack.Top = Caller;
  return Result;
}

Value enter(Machine &M, Definition Callee, Side On, const Call &C,
            const Launch *Under, BlockId First) {
  Frame F{.Function = Callee, .On = On, .Given = &C, .Under = Under};
  return enterFrame(M, F, First);
}

/// The result of code that is given \p C, and may be a test of any of it.
static Value resultOfUnknown(Machine &M, const Call &C, const Cause &Why) {
  auto IsData = [](const Passed &Each) {
    const Value &V = Each.V;
    return V.is(Kind::Opaque)
               ? V.From && V.From->Gives.K == FreeVariable::Kind::Data
               : V.term() && V.Number->isConstant();
  };
  if (M.Regions.isInKernel() && !C.Arguments.empty() &&
      llvm::all_of(C.Arguments, IsData) &&
      !llvm::all_of(C.Arguments,
                    [](const Passed &Each) { return Each.V.term(); })) {
    Value Result = C[0];
    for (const Passed &Each : C.Arguments)
      Result = opaqueFrom(M, Result, Each.V);
    return Result;
  }
  OpaqueSource From{.Gives = {.Why = Why}};
  SmallVector<const void *, 4> Inspected;
  SmallVector<const Term *, 4> Numbers;
  auto See = [&](const Value &V) {
    if (V.term() && V.Number->Range.Max > 1)
      Numbers.push_back(V.Number);
    for (const Value &Option : V.options())
      if (Option.target())
        Inspected.push_back(Option.Target);
  };
  for (const Passed &Each :
       M.Regions.isInKernel() ? ArrayRef<Passed>() : ArrayRef(C.Arguments)) {
    See(Each.V);
    // A key or a pointer that is passed by reference.
    if (Each.Written.ReferentSize != 0 &&
        Each.Written.ReferentSize <= PointerSize &&
        MemoryModel::isFollowed(Each.V))
      M.Regions.contentsOf(*Each.V.Target)
          .forEachValue(See, M.Regions.placeOf(Each.V, 8 * Each.reach()).Bits);
  }
  From.Gives.Inspected = M.Terms.keepAll<const void *>(Inspected);
  From.Gives.Arguments = M.Terms.keepAll<const Term *>(Numbers);
  return Value::opaque(M.Terms.keep(From));
}

Value callUnknown(Machine &M, const Call &C, CodeKind Kind, const Cause &Why) {
  Value Result = resultOfUnknown(M, C, Why);
  // A library that is given a callback runs the project's code.
  for (const Passed &Each : C.Arguments)
    for (const Value &Option : Each.V.options())
      if (Option.function() && !Option.function()->isKernel() &&
          !Option.function()->IsLibrary)
        Kind = CodeKind::Project;
  if (Kind != CodeKind::Harmless && M.side() == Side::Host) {
    M.Env.onUnknownCode(/*MayWait=*/true, C.Arguments);
    M.Regions.startEpoch(M.Now);
    M.Regions.LastUnseen = Why;
  }
  bool IsLibrary = Kind <= CodeKind::Library;
  for (const Passed &Each : C.Arguments)
    if (Each.V.isPointer())
      // A library writes no further than the object that it is given. The
      // project's code may cast that to another, and on the host may pin it.
      M.Regions.havoc(Each.V,
                      {.Why = Why,
                       .Bytes = IsLibrary || Each.Written.ObjectSize != 0
                                    ? Each.reach()
                                    : Each.Written.NamedSize,
                       .KeepsTarget = Each.Written.PointsToConst,
                       .MayRegister = !IsLibrary && M.side() == Side::Host});
  if (C.Result)
    M.Regions.havoc(*C.Result, {.Why = Why, .Bytes = C.ResultBytes});
  if (Kind == CodeKind::Project)
    M.Named.havoc(Why);
  return Result;
}

static Name parameterName(const Symbol &Function, size_t Index) {
  const std::vector<Name> &Names = Function.Code->Parameters;
  return Index < Names.size() ? Names[Index] : Name();
}

static Value runModel(Machine &M, const Module &In, const ExpandedModel &Model,
                      const Call &C) {
  Frame F{.Function = {&In, &Model.Function},
          .On = M.side(),
          .Given = &C,
          .Model = &Model};
  return enterFrame(M, F, 0);
}

static CodeKind kindOfUnseen(const Machine &M, const Symbol &S, bool HasModel) {
  if (S.IsLibrary)
    return HasModel && S.Code.empty() ? CodeKind::Harmless : CodeKind::Library;
  return S.IsDefined || M.P.isOpen() || !M.P.isComplete() ? CodeKind::Project
                                                          : CodeKind::Foreign;
}

/// Whether the device function \p S, whose code is not followed, may have a
/// barrier in it. The toolkit's plain functions have a model if they do.
static bool mayWait(const Symbol &S, const Instruction &By, const Call &C) {
  if (S.IsLibrary)
    return S.LibraryName.str().contains("::");
  bool OnlyComputes = By.Type && !C.Arguments.empty() &&
                      llvm::none_of(C.Arguments, [](const Passed &Each) {
                        return Each.V.isPointer();
                      });
  return !S.Code.empty() || !OnlyComputes;
}

Definition variantOf(Machine &M, Definition Function) {
  if (Function.In->deviceVariants(Function.S->Key).size() < 2)
    return Function;
  M.Variants.insert({Function.In, Function.S->Key});
  return {Function.In, Function.In->findInView(Function.S->Key, M.DeviceView)};
}

Value callFunction(Machine &M, Definition Callee, Call C) {
  constexpr ThreadEvent MayWait{.K = ThreadEvent::Kind::Barrier,
                                .Scope = ThreadScope::Unknown};
  if (!Callee) {
    record(M, MayWait);
    return callUnknown(M, C, CodeKind::Project,
                       {Reason::UnknownCallee, {}, M.Stack.here()});
  }
  if (M.side() == Side::Device)
    Callee = variantOf(M, Callee);
  const Symbol &S = *Callee.S;
  auto Unseen = [&](Reason Why) {
    return Cause{Why, S.Spelling, M.Stack.here()};
  };
  const ExpandedModel *Model = S.LibraryName ? M.Code.modelOf(S) : nullptr;
  if (Model && (!Model->From->IsPartial || !Model->From->Effects.empty())) {
    Value Result = runModel(M, *Callee.In, *Model, C);
    // The device runtime's calls are not taken to succeed.
    bool IsKnown = !Result.is(Kind::Unset) &&
                   (M.side() == Side::Host || !S.Declared.ReturnsStatus);
    if (!Model->From->IsPartial)
      return IsKnown || !M.Stack.Top->At->Type
                 ? Result
                 : resultOfUnknown(M, C, Unseen(Reason::UnseenCode));
  }

  bool IsAlgorithm = S.IsLibrary && M.side() == Side::Host &&
                     isDeviceAlgorithm(S.LibraryName.str());
  if (IsAlgorithm)
    M.Env.runAlgorithm(Callee, C);
  bool RunsHere = M.side() == Side::Host ? S.hasHostCode() : S.hasDeviceCode();
  std::optional<Reason> Refused = S.Code.empty() || !RunsHere || IsAlgorithm
                                      ? Reason::UnseenCode
                                      : M.Env.refuses(Callee, M.side());
  if (Refused) {
    if (!Model && mayWait(S, *M.Stack.Top->At, C))
      record(M, MayWait);
    Value Result = callUnknown(M, C, kindOfUnseen(M, S, Model && !IsAlgorithm),
                               Unseen(*Refused));
    return S.Declared.ReturnsStatus && M.side() == Side::Host
               ? M.Values.integer(0)
               : Result;
  }

  if (S.IsLibrary || M.Stack.Top->Function.S->IsLibrary)
    return enter(M, Callee, M.side(), C);
  for (auto [Index, Each] : llvm::enumerate(C.Arguments))
    Each.V = M.traced(Each.V, Step::Kind::Passed, S.Spelling,
                      parameterName(S, Index));
  return M.traced(enter(M, Callee, M.side(), C), Step::Kind::Returned,
                  S.Spelling);
}

/// The running call is the test of this branch.
static void assumeTarget(Machine &M, const Term *Holds) {
  std::optional<PathCondition> Next = M.Solver.assume(
      M.Now.Path, {.Holds = Holds,
                   .IsOnDevice = M.Regions.isInKernel(),
                   .Depth = static_cast<uint16_t>(M.Stack.Top->Depth),
                   .Test = M.Stack.Top->At});
  M.Now.Path = Next.value_or(M.Now.Path);
  M.IsAlive &= Next.has_value();
}

Value forEachTarget(Machine &M, const Value &Targets,
                    function_ref<Value(const Value &)> Take) {
  SmallVector<Value, 4> Options;
  llvm::copy_if(Targets.options(), std::back_inserter(Options),
                [](const Value &Option) { return !Option.isNull(); });
  if (Options.size() == 1)
    return Take(Options.front());
  const Term *Which =
      Targets.HasExactGuards
          ? nullptr
          : M.Terms.unknown(causeOf(Targets), {0, std::ssize(Options)});
  PathState Before = M.Now;
  std::optional<PathState> After;
  Value Result;
  for (auto [Index, Option] : llvm::enumerate(Options)) {
    M.Now = Before;
    M.IsAlive = true;
    if (Which)
      assumeTarget(M, M.Terms.equal(Which, M.Terms.constant(Index)));
    if (Option.Guard && Which)
      M.assume(Option.Guard, Assumption::Kind::Given);
    else if (Option.Guard)
      assumeTarget(M, Option.Guard);
    Value Own = M.IsAlive ? Take(Option) : Value();
    if (M.IsAlive && After)
      Own = M.Values.select(join(M, M.Now, *After), Own, Result);
    if (M.IsAlive) {
      After = M.Now;
      Result = Own;
    }
  }
  M.IsAlive = After.has_value();
  M.Now = After.value_or(Before);
  // The program called one of them, whichever that was.
  M.Now.Path = Before.Path;
  return Result;
}

/// Whether \p Targets has an option for which \p Holds.
static bool hasAny(const Value &Targets,
                   const Symbol *(Value::*Holds)() const) {
  return llvm::any_of(Targets.options(),
                      [&](const Value &Option) { return (Option.*Holds)(); });
}

static Value callByKey(Machine &M, Name Key, Call C) {
  const Module &From = M.Stack.module();
  if (M.side() == Side::Device || !M.Env.leavesToOthers(From, Key))
    return callFunction(M, M.P.resolve(From, Key, M.side()), std::move(C));
  return callUnknown(
      M, C, CodeKind::Project,
      {Reason::Budget, From.find(Key, Side::Host)->Spelling, M.Stack.here()});
}

static Value callPointer(Machine &M, const Value &Pointer, const Call &C) {
  Value Callee = M.Reads.feasible(Pointer);
  M.Env.onIndirectCall(Callee);
  if (!hasAny(Callee, &Value::function))
    return callFunction(M, {}, C);
  return forEachTarget(M, Callee, [&](const Value &Target) {
    // On the device, an address that the host has taken leads anywhere.
    const Symbol *Function =
        M.side() == Side::Device && Target.Taken == Side::Host
            ? nullptr
            : Target.function();
    return callFunction(M,
                        Function ? M.P.resolve(*Target.Target->Variable.In,
                                               Function->Key, M.side())
                                 : Definition(),
                        C);
  });
}

static Value callVirtual(Machine &M, const Instruction &I, const Call &C) {
  Value This = use(M, {C[0], M.Terms.constant(PointerSize), Use::Read});
  auto TableOf = [&](const Value &Object) {
    return M.read(Object, ScalarType::pointer());
  };
  Value Tables = TableOf(This);
  M.Env.onTableUse(Tables, I);
  if (!hasAny(Tables, &Value::table) && M.Stack.Top->Model)
    return {};
  if (!hasAny(Tables, &Value::table))
    return callFunction(M, {}, C);
  // Each override gets only the objects that are of its class.
  return forEachTarget(M, Tables, [&](const Value &Table) {
    const Symbol *Class = Table.table();
    const auto *Slot = Class ? llvm::find_if(ArrayRef(Class->Overrides),
                                             [&](const Override &Each) {
                                               return Each.Declared == I.Label;
                                             })
                             : nullptr;
    if (!Class || Slot == ArrayRef(Class->Overrides).end())
      return callFunction(M, {}, C);
    SmallVector<Value, 4> Objects;
    for (const Value &Object : This.options())
      if (This.options().size() == 1 ||
          (!Object.isNull() &&
           llvm::any_of(TableOf(Object).options(), [&](const Value &Own) {
             return Own.table() == Class;
           })))
        Objects.push_back(Object);
    Call Own = C;
    Own.Arguments[0].V = M.Values.advance(
        Objects.empty() ? This : M.Values.choose(Objects, This.HasExactGuards),
        Slot->ThisOffset - static_cast<int64_t>(Table.Number->Number));
    return callFunction(
        M, M.P.resolve(*Table.Target->Variable.In, Slot->Final, M.side()), Own);
  });
}

Value call(Machine &M, const Instruction &I) {
  const Frame &F = *M.Stack.Top;
  Call C;
  for (const Argument &Each : F.code().argumentsOf(I))
    C.Arguments.push_back({M.Reads.feasible(F[Each.Value]), Each});
  if (I.B != NoRegister) {
    C.Result = F[I.B];
    C.ResultBytes = I.ResultSize;
  }

  Value Result;
  switch (I.Op) {
  case Opcode::Call:
    Result = callByKey(M, I.Label, std::move(C));
    break;
  case Opcode::CallIndirect:
    Result = callPointer(M, F[I.A], C);
    break;
  case Opcode::CallVirtual:
    Result = callVirtual(M, I, C);
    break;
  case Opcode::Launch:
    M.Env.launch(I, C);
    break;
  case Opcode::Effect:
    Result = runEffect(M, I, C);
    return Result.is(Kind::Unset) ? Result : M.Reads.typed(Result, I.Type);
  default:
    runAsm(M, I, C);
  }
  return I.Type && M.IsAlive ? M.Reads.typed(Result, I.Type) : Result;
}

} // namespace culint
