#include "Host/Launcher.h"

#include "llvm/Support/SaveAndRestore.h"

#include <set>

namespace culint {

using Kind = Value::Kind;

static constexpr std::array<Wide, 6> MaxSizes = {
    1024, 1024, 64, INT32_MAX, UINT16_MAX, UINT16_MAX};

Launch Launcher::configuration(const Value &Grid, const Value &Block,
                               const Value &SharedBytes) {
  auto Settled = [&](Value V, ScalarType Type) {
    V = M.Reads.typed(V.isPointer() ? Value::opaque() : V, Type);
    V.Number = M.Solver.simplify(M.Now.Path, V.Number);
    return V;
  };
  Launch How{.SharedBytes = Settled(SharedBytes, SizeType)};
  for (int64_t Axis = 0; Axis != 3; ++Axis)
    for (auto [Into, From] :
         {std::pair(&How.Grid, &Grid), {&How.Block, &Block}})
      (*Into)[Axis] = Settled(
          M.read(M.Values.advance(*From, Axis * sizeof(uint32_t)), UInt32Type),
          UInt32Type);
  for (auto [Blocks, From] : llvm::zip_equal(How.Grid, How.GridFrom))
    From = divisionOf(Blocks);
  return How;
}

bool Launcher::makeThread(Launch &How) {
  constexpr StringLiteral Names[] = {"threadIdx.x", "threadIdx.y",
                                     "threadIdx.z", "blockIdx.x",
                                     "blockIdx.y",  "blockIdx.z"};
  // Blocks come first, so that a witness has the first block that fails.
  for (size_t Axis : {5, 4, 3, 2, 1, 0}) {
    const Term *Size = (Axis < 3 ? How.Block[Axis] : How.Grid[Axis - 3]).term();
    if (!Size)
      Size =
          M.Terms.variable({.Why = {Reason::NoContext, How.Spelling, How.Where},
                            .Source = M.Terms.Zero},
                           {1, MaxSizes[Axis]});
    Wide Max =
        std::min(M.Solver.boundsOf(M.Now.Path, Size).Max, MaxSizes[Axis]);
    if (Max < 1)
      return false;
    const Term *Index =
        M.Terms.variable({.K = FreeVariable::Kind::Coordinate,
                          .Spelling = Name(Names[Axis]),
                          .Why = {Reason::OtherThread, How.Spelling, How.Where},
                          .Varies = Axis < 3 ? ByThread : ByBlock},
                         {0, Max - 1});
    M.assume(M.Terms.less(Index, Size), Assumption::Kind::Given,
             Index->isConstant() ? nullptr : Index);
    How.Coordinates[Axis] = Index;
    How.Coordinates[Axis + 6] = Size;
  }
  return M.IsAlive;
}

ArrayRef<GivenScalar> Launcher::keepArguments(const Symbol &Kernel,
                                              const Call &C) {
  SmallVector<GivenScalar, 16> All;
  for (const Instruction &I : Kernel.Code->Instructions) {
    if (I.Op != Opcode::Parameter)
      continue;
    auto Keep = [&](int64_t At, ScalarType Type, const Value &V) {
      const Region *R = V.options().front().target();
      All.push_back({static_cast<uint32_t>(I.Number), static_cast<uint32_t>(At),
                     Type, V, R ? M.Regions.extentOf(*R).term() : nullptr});
    };
    Value V = C[I.Number];
    if (I.Size == 0)
      Keep(0, I.Type, V);
    else if (MemoryModel::isFollowed(V))
      M.Regions.contentsOf(*V.Target).forEachScalar(
          [&](const Span &Bits, const Value &Member) {
            if (Bits.First % 8 == 0 && Bits.Size >= 8 &&
                llvm::has_single_bit<uint64_t>(Bits.Size))
              Keep(Bits.First / 8,
                   ScalarType::integer(Bits.Size, /*IsSigned=*/true), Member);
          });
  }
  return M.Terms.keepAll<GivenScalar>(All);
}

/// A number that the kernel has read may be one that another of its threads has
/// written first. Then the pass is taken back, and made again without it.
void Launcher::runThread(Launch &How, const Call &Given) {
  MemoryModel &Regions = M.Regions;
  bool IsOutermost = !Regions.isInKernel();
  const Symbol &Kernel = *How.Kernel.S;
  // All threads get the same arguments, whatever is known of them.
  Call C = Given;
  for (const Instruction &I : Kernel.Code->Instructions)
    if (I.Op == Opcode::Parameter &&
        static_cast<size_t>(I.Number) < C.Arguments.size())
      C.Arguments[I.Number].V = M.Reads.typed(C[I.Number], I.Type);
  How.Given = keepArguments(Kernel, C);
  bool IsTraced = IsOutermost && !Kernel.IsLibrary && !Observers.empty() &&
                  (Notes.Summarised.insert(&Kernel).second || How.Where ||
                   M.DeviceView != 0);
  llvm::SaveAndRestore Traced(M.Traced, IsTraced ? &How : M.Traced);
  uint32_t FirstId = M.Terms.lastId();
  llvm::SaveAndRestore InKernel(M.Terms.IsInKernel, true);
  PathState Before = M.Now;
  if (IsOutermost) {
    FirstStep = M.Steps;
    Regions.KernelReads.clear();
    Regions.KernelWrites.clear();
  }
  for (bool IsLast = !IsOutermost;; IsLast = true) {
    Journal::Mark Mark = M.Log.mark();
    if (IsOutermost)
      Uses.clear();
    if (makeThread(How))
      enter(M, How.Kernel, Side::Device, C, &How);
    else
      M.IsAlive = false;
    if (IsLast || llvm::none_of(Regions.KernelReads, [&](const auto &Read) {
          return llvm::any_of(Regions.KernelWrites, [&](const auto &Write) {
            return Read.first == Write.first &&
                   Read.second.mayOverlap(Write.second);
          });
        }))
      break;
    M.Log.rollBack(Mark);
    M.Now = Before;
    M.IsAlive = true;
    for (auto [Written, Bits] : std::exchange(Regions.KernelWrites, {}))
      if (Written->Index)
        Regions.edit(*Written).havocNumbers(Bits, M.Values.anyData(), M.Values);
  }
  if (IsTraced)
    OnSummary({&How, std::exchange(M.Log.Events, {}), FirstId, M.DeviceView});
  // The host goes on whatever becomes of the kernel.
  if (!std::exchange(M.IsAlive, true))
    M.Now = Before;
  M.Now.Path = Before.Path;
}

void Launcher::runOtherViews(const Launch &How, const Call &C,
                             const PathState &Before) {
  auto Differing = M.Variants.takeVector();
  if (Differing.empty() || M.Regions.isInKernel() || M.DeviceView != 0)
    return;
  std::set<std::vector<const Symbol *>> Seen;
  for (unsigned View = 0; View != How.Kernel.In->deviceViewCount(); ++View) {
    std::vector<const Symbol *> Own;
    for (auto [In, Key] : Differing)
      Own.push_back(In->findInView(Key, View));
    if (!Seen.insert(std::move(Own)).second || View == 0)
      continue;
    llvm::SaveAndRestore Newest(M.DeviceView, View);
    llvm::SaveAndRestore After(M.Now, Before);
    llvm::SaveAndRestore Used(Uses);
    Launch &Older = *M.Terms.keep(How);
    Older.Kernel = variantOf(M, How.Kernel);
    Older.IdleGuard = nullptr;
    Older.LastBarrier = {};
    if (!Older.Kernel.S->Code.empty())
      runThread(Older, C);
  }
  M.Variants.clear();
}

void Launcher::runAlone(Definition Function, const Call &C) {
  Launch &How = *M.Terms.keep(
      Launch{.Spelling = Function.S->Spelling, .Kernel = Function});
  PathState Before = M.Now;
  bool IsNew = !Notes.Summarised.contains(Function.S);
  runThread(How, C);
  if (Function.S->isKernel() && IsNew && Function == variantOf(M, Function))
    runOtherViews(How, C, Before);
}

void Launcher::noteUse(const MemoryUse &Used) {
  std::optional<BufferUse> New = Queues.bufferUse(Used);
  if (New)
    New->Where = M.Stack.here();
  Streams::addUse(Uses, New);
}

void Launcher::skipKernel(const Launch &How, const Call &C, const Cause &Why) {
  if (How.Where)
    Notes.Launches.try_emplace(How.Where, Conclusion::unknown(Why));
  callUnknown(M, C, CodeKind::Harmless, Why);
  M.Named.havocOnDevice(Why);
  if (M.side() == Side::Host)
    Queues.onKernel(How, {});
}

void Launcher::launchKernel(Launch Described, Call C) {
  Launch &How = *M.Terms.keep(Described);
  How.Where = M.Stack.here();
  How.Arguments = C.Arguments;
  How.Path = M.Now.Path;
  for (FlowObserver *Observer : Observers)
    Observer->onLaunch(At, How);
  How.Arguments = {};
  Definition Kernel = How.Kernel;
  Step Crossing{Step::Kind::Launched, How.Where, How.Spelling};
  auto Cross = [&](const Value &V) {
    Value Crossed = M.Values.withStep(V, Crossing);
    for (const Value &Option : V.options())
      if (Option.target() && M.side() == Side::Host)
        Option.Target->IsKernelArgument = true;
    if (V.isPointer() && M.side() == Side::Host)
      OnTransfer(Crossed);
    return Crossed;
  };
  SmallVector<Region *, 4> Copies;
  for (auto [Index, Each] : llvm::enumerate(C.Arguments)) {
    const std::vector<Name> *Names =
        Kernel && Kernel.S->isKernel() ? &Kernel.S->Code->Parameters : nullptr;
    Crossing.Detail = Names && Index < Names->size() ? (*Names)[Index] : Name();
    uint32_t Bytes = Each.Written.ObjectSize;
    Crossing.IsInObject = Bytes != 0;
    if (Bytes == 0) {
      Each.V = Cross(Each.V);
      continue;
    }
    const Term *Size = M.Terms.constant(Bytes);
    Contents Own = M.Regions.extract(use(M, {Each.V, Size, Use::Read}), Size);
    Own.transform(Cross);
    Copies.push_back(&M.Regions.newSlot(Memory::DeviceStack, Bytes));
    Each.V = M.Values.addressOf(*Copies.back(), Side::Device);
    M.Regions.edit(*Copies.back()).assign(Own);
  }

  std::optional<Reason> Refused = !Kernel ? Reason::UnknownCallee
                                  : Kernel.S->Code.empty()
                                      ? Reason::UnseenCode
                                      : M.Env.refuses(Kernel, Side::Device);
  // Each launch in the source is followed at least once.
  if (auto Known = Notes.Launches.find(How.Where);
      Refused == Reason::Budget && How.Where &&
      (Known == Notes.Launches.end() ||
       Known->second.K != Conclusion::Kind::Safe))
    Refused.reset();
  if (Refused) {
    skipKernel(How, C, {*Refused, How.Spelling, How.Where});
  } else {
    bool IsNew = !Notes.Summarised.contains(Kernel.S) ||
                 !Notes.Launches.contains(How.Where);
    if (How.Where)
      Notes.Launches[How.Where] = Conclusion::safe();
    if (How.StartsEarly && How.Stream)
      How.WrittenBefore = Queues.lastWrittenIn(*How.Stream);
    PathState Before = M.Now;
    if (!M.Regions.isInKernel())
      M.Variants.clear();
    How.Kernel = variantOf(M, Kernel);
    runThread(How, C);
    if (IsNew)
      runOtherViews(How, C, Before);
    if (M.side() == Side::Host)
      Queues.onKernel(How, std::exchange(Uses, {}));
  }
  for (Region *Each : Copies)
    M.Regions.release(*Each);
}

void Launcher::launchEach(const Value &Pointer, const Launch &How,
                          function_ref<Call(const Symbol &)> ArgumentsFor) {
  Value Kernel = M.Reads.feasible(Pointer);
  if (llvm::none_of(Kernel.options(), std::mem_fn(&Value::function)))
    return launchKernel(How, ArgumentsFor(Symbol()));
  forEachTarget(M, Kernel, [&](const Value &Target) {
    const Symbol *Named = Target.function();
    Launch Each = How;
    if (Named) {
      // The stub leads to the unit that has the kernel.
      const Module &Home =
          *M.P.resolve(*Target.Target->Variable.In, Named->Key, Target.Taken)
               .In;
      Each.Kernel = {&Home, Home.find(Named->Key, Side::Device)};
      Each.Spelling = Named->Spelling;
    }
    // The sizes may have been chosen together with the kernel.
    for (Value &Size : llvm::concat<Value>(
             Each.Grid, Each.Block, llvm::MutableArrayRef(Each.SharedBytes)))
      Size.Number = M.Solver.simplify(M.Now.Path, Size.Number);
    launchKernel(Each, Each.Kernel ? ArgumentsFor(*Each.Kernel.S)
                                   : ArgumentsFor(Symbol()));
    return Value();
  });
}

void Launcher::launch(const Instruction &I, const Call &C) {
  Launch How = configuration(C[0], C[1], C[2]);
  // With a label, it stands for whatever launch that wrapper makes.
  How.MayBeCooperative = static_cast<bool>(I.Label);
  How.Stream = Queues.streamHandle(C[3], {});
  Call Given{SmallVector<Passed, 6>(
      ArrayRef(C.Arguments).drop_front(LaunchConfigSize))};
  launchEach((*M.Stack.Top)[I.A], How, [&](const Symbol &) { return Given; });
}

void Launcher::launch(const EffectCall &E) {
  Launch How =
      configuration(E[Operand::Grid], E[Operand::Block], E[Operand::Bytes]);
  How.MayBeCooperative = E.Is.IsCooperative;
  How.MayRecordEvent = E.Is.MayRecord;
  How.IsInGraph = E.Is.IsInGraph;
  How.StartsEarly = E[Operand::Early].asInteger() > 0;
  if (E.Is.has(Operand::Stream))
    How.Stream = Queues.streamHandle(E[Operand::Stream], E.Callee.LibraryName);
  launchEach(E.subject(), How, [&](const Symbol &Kernel) {
    if (Kernel.Code.empty()) {
      Call Table{SmallVector<Passed, 6>(E.rest())};
      Table.Arguments.push_back(
          {E[Operand::Arguments], {.PointsToConst = true}});
      return Table;
    }
    Call Given;
    for (const Instruction &I : Kernel.Code->Instructions) {
      if (I.Op != Opcode::Parameter)
        continue;
      auto Index = static_cast<size_t>(I.Number);
      Passed Reference =
          Index < E.rest().size() ? E.rest()[Index] : Passed{Value::opaque()};
      Value Address = E.Is.IsOnRest
                          ? Reference.V
                          : M.read(M.Values.advance(E[Operand::Arguments],
                                                    I.Number * PointerSize),
                                   ScalarType::pointer());
      // A reference to a function or to an array is what it decays to, and one
      // to a number may need a conversion.
      uint32_t Bytes = Reference.Written.ReferentSize;
      bool IsDirect = I.Size != 0 ||
                      Address.ifAlways(std::mem_fn(&Value::function)) ||
                      (I.isPointer() && Reference.Written.NamedSize != 0);
      ScalarType Own =
          Bytes == 0 || Bytes > PointerSize || 8 * Bytes == I.Type.Bits
              ? I.Type
              : ScalarType::integer(8 * Bytes, /*IsSigned=*/true);
      bool IsKnown = Own == I.Type || !I.Type.isFloat();
      Given.Arguments.push_back({IsDirect  ? Address
                                 : IsKnown ? M.read(Address, Own)
                                           : Value::opaque(),
                                 {.ObjectSize = I.Size}});
    }
    return Given;
  });
}

void Launcher::callOnDevice(const Value &Function, Name By) {
  Value Pointer = M.traced(Function, Step::Kind::Launched, By);
  llvm::SaveAndRestore OnDevice(M.Stack.Top->On, Side::Device);
  M.Env.onIndirectCall(Pointer);
}

void Launcher::runAlgorithm(Definition Algorithm, const Call &C) {
  Name Spelling = Algorithm.S->Spelling;
  for (const Functor &Each : Algorithm.S->Functors) {
    Value Given = M.Values.advance(C[Each.Argument], Each.Offset);
    if (!Each.Operator) {
      callOnDevice(Each.IsPart ? M.read(Given, ScalarType::pointer()) : Given,
                   Spelling);
      continue;
    }
    launchKernel(
        {.Spelling = Spelling,
         .Kernel = M.P.resolve(*Algorithm.In, Each.Operator, Side::Device),
         .MayBeCooperative = true},
        {{{Given, {.ObjectSize = Each.Size}}}});
  }
}

} // namespace culint
