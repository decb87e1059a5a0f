#include "Host/Witnesses.h"

#include "Host/ChunkLoops.h"
#include "Kernel/LimitSearch.h"
#include "Kernel/Prover.h"
#include "Support/Text.h"

namespace culint {

using VariableKind = FreeVariable::Kind;

/// Of one region, and of all launches.
static constexpr size_t MaxUses = 64, MaxLaunches = 1024;
/// The latest branches that a use is noted under.
static constexpr unsigned MaxBranches = 8;
/// Of a condition that may show a launch to be within its limits.
static constexpr uint32_t MaxNearSize = 32;

static bool isBranch(const Assumption *Each) {
  return Each->K != Assumption::Kind::Given;
}

static SmallVector<const Term *> inputsIn(const Term *T) {
  SmallVector<const Term *> All;
  collectVariables(T, All);
  llvm::erase_if(
      All, [](const Term *V) { return V->Variable->K != VariableKind::Input; });
  return All;
}

std::string spellingOf(const FreeVariable &Input) {
  const FreeVariable *Owner = Input.Owner ? Input.Owner->Variable : nullptr;
  StringRef Object =
      !Owner ? "" : (Owner->Alias ? Owner->Alias : Owner->Spelling).str();
  return Object.empty() || Object == "this"
             ? Input.Spelling.str().str()
             : (Object + "." + Input.Spelling.str()).str();
}

std::string describeInputs(const Box &Values) {
  std::vector<std::string> Parts;
  for (const auto &[V, Value] : Values)
    if (const FreeVariable &Is = *V->Variable;
        Is.K == VariableKind::Input && Is.Spelling &&
        V->Range.Max <= UINT64_MAX && !(Is.Usual && *Is.Usual == Value.Min) &&
        !Is.IsPointer && !(Is.IsImplied && Value.Min == 1))
      Parts.push_back(
          spellingOf(Is) + " = " +
          (Is.Float ? formatv("{0:g}", toDouble(Value.Min, Is.Float)).str()
                    : toString(Value.Min)));
  return Parts.empty() ? "" : listOf(Parts);
}

Witnesses::Point Witnesses::here() const {
  const Frame *Host = M.Stack.Top;
  while (Host->Caller && (Host->On == Side::Device || !Host->isProjectCode()))
    Host = Host->Caller;
  return {M.Now.Path, Host->At, M.Stack.projectFrame().Depth};
}

std::vector<RoutePoint> Witnesses::route() const {
  std::vector<RoutePoint> All;
  for (const Frame *F = M.Stack.Top; F; F = F->Caller)
    All.push_back({F->Function, F->position()});
  std::ranges::reverse(All);
  return All;
}

void Witnesses::noteUse(const Value &Pointer) {
  if (!M.Now.Path)
    return;
  Point At = here();
  for (const Value &Option : Pointer.options()) {
    const Region *R = Option.target();
    if (!R || R->Base || R->Born == At.Path)
      continue;
    SmallVector<Point, 2> &Known = Uses[R];
    if (!Known.empty() && Known.back().Path == At.Path &&
        Known.back().Site == At.Site)
      continue;
    if (Known.size() < MaxUses)
      Known.push_back(At);
    unsigned Left = MaxBranches;
    for (PathCondition Each = At.Path; Each && Left != 0;
         Each = Each->Previous, --Left)
      if (Each->Edge && Each->Holds->hasOpaque())
        Arrivals[{Each->Edge, At.Site}] |= 1U << llvm::to_underlying(R->In);
  }
}

void Witnesses::noteLaunch() {
  if (Launches.size() < MaxLaunches)
    Launches.push_back(here());
}

void Witnesses::noteFault(const Value &Option) {
  if (Option.target())
    Faults.insert({Option.Target, here().Site});
}

SmallVector<const Assumption *>
Witnesses::undecided(PathCondition Path, uint32_t Skipped, const Box &Values) {
  SmallVector<const Assumption *> Open;
  for (const Assumption *Each : assumptionsOf(Path, Skipped))
    if (isBranch(Each) && evaluate(Each->Holds, Values).Min == 0)
      Open.push_back(Each);
  return Open;
}

/// Whether \p Other is in another arm of one of the branches \p Open.
bool Witnesses::areExclusive(PathCondition Own,
                             ArrayRef<const Assumption *> Open,
                             PathCondition Other) {
  uint32_t Common = lengthOf(commonPrefix(Own, Other));
  uint64_t Mask = 0;
  for (const Assumption *Each : Open) {
    Mask |= Each->Holds->Mask;
    if (Each->Length > Common && M.Solver.decide(Other, Each->Holds) == false)
      return true;
  }
  return llvm::any_of(
      assumptionsOf(Other, Common), [&](const Assumption *Each) {
        return (Each->Holds->Mask & Mask) != 0 && Each->Holds->hasOpaque() &&
               M.Solver.decide(Own, Each->Holds) == false;
      });
}

bool Witnesses::isKeptAway(const Point &At, const Value &Option,
                           ArrayRef<const Assumption *> Open) {
  const Region *R = Option.Target;
  for (const Assumption *Each : Open) {
    if (findVariable(Each->Holds, [&](const Term &V) {
          return llvm::is_contained(V.Variable->Inspected, R);
        }))
      return true;
    // The same branch lets another kind of memory through to the same place.
    if ((Arrivals.lookup({Each->Edge, At.Site}) &
         ~(1U << llvm::to_underlying(R->In))) != 0 &&
        Each->K == Assumption::Kind::Branch && Each->Depth >= At.Depth)
      return true;
  }
  auto Known = Uses.find(R);
  return !Open.empty() && Known != Uses.end() &&
         llvm::any_of(Known->second, [&](const Point &Other) {
           return !Faults.contains({R, Other.Site}) &&
                  areExclusive(At.Path, Open, Other.Path);
         });
}

Conclusion Witnesses::searchPointer(const Point &At, const Value &Option,
                                    bool IsMixed) {
  Conclusion InDoubt = Conclusion::unknown(
      {Reason::Branch, {}, At.Site ? At.Site->Where : Location()});
  const Region *R = Option.target();
  // What led to this part of the function is not known.
  if (IsOfPart && R && R->Variable && R->K == Region::Kind::Data)
    return InDoubt;
  Query Q;
  Q.addPath(At.Path);
  if (Option.Guard)
    Q.add(Option.Guard);
  Solution Found = solveWithDefaults(Q);
  if (Found.K == Solution::Kind::Impossible)
    return Conclusion::safe();

  PathCondition Born = R ? commonPrefix(R->Born, At.Path) : nullptr;
  SmallVector<const Assumption *> Open =
      undecided(At.Path, lengthOf(Born), Found.Values);
  // Two inputs may be related by a promise of the caller's.
  SmallVector<const Term *> Inputs;
  if (IsMixed)
    Inputs = inputsIn(Option.Guard);
  for (const Assumption *Each : assumptionsOf(At.Path))
    if (Each->K == Assumption::Kind::Branch && !Each->IsOnDevice)
      for (const Term *V : inputsIn(Each->Holds))
        if (!llvm::is_contained(Inputs, V))
          Inputs.push_back(V);
  if (Inputs.size() > 1)
    for (const Assumption *Each : assumptionsOf(At.Path, lengthOf(Born)))
      if (Each->K == Assumption::Kind::Branch &&
          !llvm::is_contained(Open, Each))
        Open.push_back(Each);
  if (IsMixed &&
      (!Found || evaluate(Option.Guard, Found.Values).Min == 0 ||
       Inputs.size() > 1 || llvm::any_of(Open, [](const Assumption *Each) {
         return Each->K == Assumption::Kind::Branch && !Each->IsOnDevice;
       })))
    return InDoubt;
  // What picks a callback may also pick the kind of object that it is given.
  auto PicksCallee = [](const Assumption *Each) {
    return Each->Test && !Each->Edge && !Each->IsOnDevice &&
           Each->Test->Op != Opcode::Launch && Each->Holds->hasOpaque();
  };
  if (R ? isKeptAway(At, Option, Open) : llvm::any_of(Open, PicksCallee))
    return InDoubt;

  // The size of a grid or a loop is no part of such a fault.
  Box Deciding, Large;
  for (const Term *Each : Inputs)
    Large[Each] = Bounds::exactly(1 << 20);
  for (const auto &Each : Found.Values)
    if (llvm::is_contained(Inputs, Each.first) &&
        (IsMixed || llvm::any_of(Q.Required, [&](const Term *Truth) {
           return Truth->Mask == Each.first->Mask &&
                  mentions(Truth, Each.first) &&
                  evaluate(Truth, Large).Min == 0;
         })))
      Deciding.insert(Each);
  std::string Needed = describeInputs(Deciding);
  return {Conclusion::Kind::Faulty, {}, Needed, IsMixed && !Needed.empty()};
}

bool Witnesses::replays(ReplayRequest Request, const Box &Values) {
  auto IsNeverWritten = [&](Definition Variable) {
    return Notes.isNeverWritten(Variable);
  };
  Request.StartsProgram = StartsProgram;
  Request.IsNeverWritten = IsNeverWritten;
  for (auto [Key, Input] : M.Reads.Inputs)
    if (Bounds Known = evaluate(Input, Values); Known.isPoint())
      Request.Inputs[Key] = Known.Min;
    else if (!Input->is(Term::Kind::Variable))
      Request.Inputs[Key] = evaluate(Input, withDefaults(Input)).Min;
    else if (Input->Variable->Usual)
      Request.Inputs[Key] = *Input->Variable->Usual;
    else if (Input->Variable->IsImplied)
      Request.Inputs[Key] = 1;
  return replay(M.P, M.Code, Request);
}

bool Witnesses::reruns(const Launch *Run, unsigned DeviceView,
                       ArrayRef<RoutePoint> Route, const Rerun &Wanted) {
  ReplayRequest Request{.Route = Route,
                        .Sizes = Wanted.Sizes,
                        .DeviceView = DeviceView,
                        .Datum = Wanted.Datum,
                        .MustWrap = Wanted.MustWrap,
                        .Faults = Wanted.Faults};
  for (size_t Axis = 0; Run && Axis != Request.Thread.size(); ++Axis)
    Request.Thread[Axis] = evaluate(Run->Coordinates[Axis], Wanted.Values).Min;
  for (const auto &[V, Value] : Wanted.Values)
    if (V->Variable->LoopHead && !Wanted.MustWrap.empty())
      Request.Iterations[V->Variable->LoopHead] = Value.Min;
  for (const Term *const &Truth : Wanted.Ways)
    for (const Term *Each :
         Truth->is(Term::Kind::All) ? Truth->Operands : ArrayRef(Truth))
      if (const void *Edge = M.Ways.lookup(Each))
        Request.Ways.push_back(Edge);
  return replays(std::move(Request), Wanted.Values);
}

bool Witnesses::replaysThreads(const KernelSummary &Kernel,
                               ArrayRef<RoutePoint> ToLaunch,
                               const LaunchWitness &Witness, bool InOnePhase) {
  std::array<Wide, 6> Sizes = {};
  for (size_t Axis = 0; Axis != 3; ++Axis) {
    Sizes[Axis] = Witness.Under->Shape[Axis];
    Sizes[Axis + 3] =
        evaluate(Kernel.Run->Coordinates[Axis + 9], Witness.Values).Min;
    for (const ThreadWitness &Each : Witness.Threads)
      Sizes[Axis + 3] = std::max(Sizes[Axis + 3], Each.Index[Axis + 3] + 1);
  }
  // The first thread that is run says how many barriers the others have to
  // pass.
  std::optional<unsigned> Barriers;
  auto Arrives = [&](const ThreadWitness &Who) {
    std::vector<RoutePoint> Route(ToLaunch);
    for (const Site *At = Who.Event->At; At; At = At->Caller)
      Route.insert(Route.begin() + std::ssize(ToLaunch), {At->In, At->At});
    auto IsMet = [&](const Arrival &Has) {
      bool IsThere = !Who.Offset || Has.Ranges.empty() ||
                     llvm::any_of(Has.Ranges, [&](const Arrival::Range &Each) {
                       return Each.Offset.value_or(*Who.Offset) == *Who.Offset;
                     });
      if (!IsThere || (Barriers && Has.Barriers && *Barriers != *Has.Barriers))
        return false;
      if (InOnePhase && !Barriers)
        Barriers = Has.Barriers;
      return true;
    };
    return replays({.Route = Route,
                    .Thread = Who.Index,
                    .Sizes = Sizes,
                    .DeviceView = Kernel.DeviceView,
                    .Faults = IsMet},
                   Witness.Values);
  };
  if (llvm::all_of(llvm::reverse(Witness.Threads), Arrives))
    return true;
  // In a loop, it may have stopped at another iteration than the witness's.
  return std::exchange(Barriers, {}) && llvm::all_of(Witness.Threads, Arrives);
}

Conclusion Witnesses::searchAccess(const Launch *Run, unsigned DeviceView,
                                   ArrayRef<RoutePoint> Route,
                                   AccessFault Fault, Box &Values) {
  SizeFault &Is = Fault.Is;
  if (!Fault.Margins.empty()) {
    Prover Proofs(M.Solver, Is.Path, Fault.Guard, Is.Extent);
    if (llvm::all_of(Fault.Margins, [&](const Term *Each) {
          return Proofs.isNotNegative(Each);
        }))
      return Conclusion::safe();
  }
  if (IsOfPart || (Run && !Run->Where)) {
    const Symbol &Entry = *Route.front().In.S;
    return Conclusion::unknown(
        {Reason::NoContext, Entry.Spelling, Entry.Where});
  }
  if (Fault.Guard)
    Is.Holds = M.Terms.all({Is.Holds, Fault.Guard});
  if (Run)
    Is.Grid.assign(Run->Coordinates.end() - 3, Run->Coordinates.end());
  // An assertion that is compiled out may rule other inputs out.
  Is.NeedsOwnValues |= llvm::any_of(Route, [](const RoutePoint &Each) {
    return Each.In.S->HasIdleAssertion;
  });
  FoundInputs Found = findInputs(M.Solver, Is);
  if (std::optional<PathCondition> Chunked =
          Found.Why.Is == Reason::LargeInput ? withTwoChunks(M, Is.Path, Route)
                                             : std::nullopt) {
    Is.Path = *Chunked;
    if (FoundInputs Again = findInputs(M.Solver, Is); Again.isFaulty())
      Found = std::move(Again);
  }
  if (!Found.isFaulty())
    return Found.K == FoundInputs::Kind::Safe ? Conclusion::safe()
                                              : Conclusion::unknown(Found.Why);

  for (const Term *V : inputsIn(Fault.Address ? Fault.Address : M.Terms.Zero))
    Found.Values.insert(
        {V, Bounds::exactly(std::clamp<Wide>(1, V->Range.Min, V->Range.Max))});
  auto IsMet = [&](const Arrival &Has) {
    return Fault.IsMet(Has, Found.Values);
  };
  if (!reruns(Run, DeviceView, Route,
              {.Values = Found.Values, .Datum = Found.Datum, .Faults = IsMet}))
    return Conclusion::unknown({Reason::ReplayFailed});
  Values = Found.Values;
  return {Conclusion::Kind::Faulty,
          {},
          describeInputs(Found.Deciding),
          Found.K == FoundInputs::Kind::SomeInputs};
}

Conclusion Witnesses::searchNumbers(const Point &At, ArrayRef<RoutePoint> Route,
                                    const NumberFault &Fault, Box &Values) {
  Location Where = At.Site->Where;
  bool IsCertain = M.Solver.decide(At.Path, Fault.Holds) == true;
  if (!IsCertain && Fault.Holds->hasOpaque())
    return Conclusion::unknown(causeOf(Fault.Holds));
  Query Q;
  Q.addPath(At.Path);
  Query Any = Q;
  Any.Required.push_back(Fault.Holds);
  Any.chooseInputs();
  // Only the program's own values may go into the fault itself.
  SmallVector<const Term *> Free =
      IsCertain ? SmallVector<const Term *>() : inputsIn(Fault.Holds);
  Q.Required.push_back(Fault.Holds);
  Q.chooseInputs();
  Q.Chosen.removeIf(
      [&](const auto &Each) { return llvm::is_contained(Free, Each.first); });
  Q.useDefaults();
  bool NeedsInputs = !IsCertain && !isRunning(Fault.Holds) &&
                     evaluate(Fault.Holds, withDefaults(Fault.Holds)).Min == 0;
  Solution Found = IsCertain     ? solveWithDefaults(Any)
                   : NeedsInputs ? Solution()
                                 : solve(Q);
  if (!Found) {
    // This only tells safe from unknown, so what has no bearing on the fault is
    // left out.
    Query Near;
    llvm::copy_if(Any.Required, std::back_inserter(Near.Required),
                  [&](const Term *Each) {
                    return Each == Fault.Holds ||
                           (Each->Size < MaxNearSize &&
                            (Each->Mask & ~Fault.Holds->Mask) == 0);
                  });
    Near.Chosen = Any.Chosen;
    Near.Chosen.removeIf([&](const Box::Entry &Each) {
      return !mentions(Fault.Holds, Each.first);
    });
    Found = IsCertain ? Found : solve(Near);
    return Found.K == Solution::Kind::Impossible ? Conclusion::safe()
           : Found ? Conclusion::unknown({Reason::LargeInput, {}, Where})
                   : Conclusion::unknown({Reason::Undecided, {}, Where});
  }

  SmallVector<const Assumption *> Open = undecided(At.Path, 0, Found.Values);
  llvm::erase_if(Open, [&](const Assumption *Each) {
    return Each->Depth < Fault.Counts.Depth &&
           Fault.Counts.Depth != Units::NoDepth;
  });
  bool IsFromCaller = Fault.Counts.Depth < At.Depth;
  if (IsOfPart ||
      llvm::any_of(
          Open,
          [](const Assumption *Each) { return mayTestSize(Each->Holds); }) ||
      (IsFromCaller && llvm::any_of(Launches, [&](const Point &Other) {
         return areExclusive(At.Path, Open, Other.Path);
       })))
    return Conclusion::unknown({Reason::Branch, {}, Where});
  auto IsMet = [&](const Arrival &Has) {
    return Fault.IsMet(Has, Fault.Detail);
  };
  // What a function's own constants get wrong, they get wrong in every run.
  if ((IsFromCaller || !Fault.Holds->isConstant()) &&
      !replays({.Route = Route, .Faults = IsMet}, Found.Values))
    return Conclusion::unknown({Reason::ReplayFailed, {}, Where});
  Values = Found.Values;
  Found.Values.removeIf(
      [&](const auto &Each) { return !mentions(Fault.Holds, Each.first); });
  return {Conclusion::Kind::Faulty, {}, describeInputs(Found.Values)};
}

} // namespace culint
