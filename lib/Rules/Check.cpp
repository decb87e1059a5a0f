#include "Rules/Check.h"

#include "Exec/ValuePool.h"
#include "Rules/Wording.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

std::string causeAt(Location Where) {
  return formatv("{0}:{1}:{2};", Where.File.str(), Where.Line, Where.Column);
}

Finding &Check::report(StringRef Pattern, Location Where,
                       const Twine &Message) {
  return Context.Found.Findings.emplace_back(
      Finding{.Of = &Context.Of,
              .Severity = Context.Of.Severity,
              .Pattern = Pattern.str(),
              .Where = Where,
              .Message = Message.str(),
              .Cause = causeAt(Where)});
}

void Check::suppress(const Twine &Reason) {
  Context.Found.Suppressions.insert(Reason.str());
}

void Check::reportByRoute(ArrayRef<Location> Route,
                          function_ref<void()> Report) {
  size_t Before = Context.Found.Findings.size();
  Report();
  for (Finding &F : llvm::drop_begin(Context.Found.Findings, Before))
    F.Route = Route;
}

static std::pair<Name, uint64_t> keyOf(Location Place) {
  return {Place.File, uint64_t{Place.Line} << 32 |
                          uint64_t{Place.Column} << 16 | Place.Length};
}

void Check::conclude(Location Place, const Conclusion &Ended) {
  if (!Place)
    return;
  std::vector<CheckedPlace> &All = Context.Found.Checked;
  auto [It, IsNew] = Places.try_emplace(keyOf(Place), All.size());
  if (IsNew)
    All.push_back({Name(Context.Of.Id), Place});
  All[It->second].Ended.add(Ended);
}

/// Whether nothing is known of what \p Option points to.
static bool isUnknown(const Value &Option) {
  return !Option.isNull() &&
         (!Option.target() || (Option.Target->K == Region::Kind::Data &&
                               Option.Target->In == Memory::Unknown));
}

SmallVector<FlowCheck::Suspect, 1>
FlowCheck::suspectsIn(FlowPoint &At, const Value &Pointer,
                      function_ref<bool(const Value &)> IsWrong) {
  SmallVector<Suspect, 1> Found;
  bool IsMixed = false;
  for (const Value &Option : Pointer.options())
    if (!Option.isNull() && IsWrong(Option))
      Found.push_back({Option});
    else
      IsMixed |= !Option.isNull();
  if (const Value *Unknown = llvm::find_if(Pointer.options(), isUnknown);
      Found.empty() && Unknown != Pointer.options().end())
    conclude(At.here(), Conclusion::unknown(causeOf(*Unknown)));
  else if (Found.empty())
    conclude(At.here(), Conclusion::safe());
  if (IsMixed && !Found.empty() && !Pointer.HasExactGuards) {
    conclude(At.here(), Conclusion::unknown({Reason::Branch, {}, At.here()}));
    return {};
  }
  for (Suspect &Each : Found)
    Each.IsMixed = IsMixed;
  return Found;
}

bool FlowCheck::isReported(const Occasion &On) const {
  auto Known = Occasions.find(On);
  return !On.Place || (Known != Occasions.end() && Known->second.IsReported);
}

bool FlowCheck::tries(const Occasion &On) {
  constexpr unsigned MaxSearches = 256;
  return !isReported(On) && ++Occasions[On].Searches <= MaxSearches;
}

Finding &FlowCheck::report(StringRef Pattern, Location Where,
                           const Twine &Message) {
  Finding &F = Check::report(Pattern, Where, Message);
  if (Reported)
    F.Witness = Witnesses->record(*Reported);
  return F;
}

void FlowCheck::reportOn(const Occasion &On, const Conclusion &Ended,
                         const Circumstances &Fault,
                         function_ref<void()> Report) {
  if (isReported(On))
    return;
  llvm::SaveAndRestore Own(Reported, &Fault);
  size_t Before = Context.Found.Findings.size();
  reportByRoute(On.Route, Report);
  for (Finding &F : llvm::drop_begin(Context.Found.Findings, Before)) {
    Occasions[On].IsReported = true;
    noteInputs(F, Ended.Inputs);
    if (!Ended.NeedsInputs)
      continue;
    F.Severity = Level::Warning;
    F.RequestedFix.reset();
  }
}

void FlowCheck::concludeOn(const Occasion &On, Location Place,
                           const Conclusion &Ended) {
  conclude(Place,
           Ended.isFaulty() && !isReported(On) ? Conclusion::safe() : Ended);
}

void FlowCheck::once(FlowPoint &At, Occasion On, Reporter Report) {
  if (!isReported(On))
    At.atFixpoint([this, Fault = circumstancesOf(At), On = std::move(On),
                   Report = std::move(Report)]() mutable {
      reportOn(On, {}, Fault, Report);
    });
}

void FlowCheck::once(FlowPoint &At, const Suspect &Wrong, Occasion On,
                     Reporter Report) {
  At.concludeOnPointer(
      Wrong.Is, Wrong.IsMixed,
      [this, Here = At.here(), Path = At.path(), Run = At.frame().Under,
       Guard = Wrong.Is.Guard, On = std::move(On),
       Report = std::move(Report)](function_ref<Conclusion()> Search) mutable {
        if (!tries(On))
          return conclude(Here, {isReported(On) ? Conclusion::Kind::Faulty
                                                : Conclusion::Kind::Unknown,
                                 {Reason::Budget, {}, Here}});
        Conclusion Ended = Search();
        if (Ended.isFaulty())
          reportOn(On, Ended, {.Path = Path, .Run = Run, .Also = Guard},
                   Report);
        concludeOn(On, Here, Ended);
      });
}

void FlowCheck::once(FlowPoint &At, const NumberFault &Fault, Occasion On,
                     llvm::unique_function<void(Valuation)> Report) {
  if (At.solver().decide(At.path(), Fault.Holds) == false)
    return conclude(On.Place, Conclusion::safe());
  At.concludeOnNumbers(
      Fault, [this, Path = At.path(), Run = At.frame().Under,
              On = std::move(On), Report = std::move(Report)](
                 function_ref<Conclusion(Box &)> Search) mutable {
        if (!tries(On))
          return conclude(On.Place,
                          Conclusion::unknown({Reason::Budget, {}, On.Place}));
        Box Values;
        Conclusion Ended = Search(Values);
        conclude(On.Place, Ended);
        if (Ended.isFaulty())
          reportOn(On, Ended, {Path, Run, Values}, [&] {
            Report([&](const Term *T) { return evaluate(T, Values).Min; });
          });
      });
}

void FlowCheck::once(FlowPoint &At, AccessFault Fault, Occasion On,
                     AccessReporter Report) {
  if (isReported(On))
    return;
  const Region *Buffer = Fault.Buffer;
  const Term *Bytes = Fault.BufferBytes;
  At.concludeOnAccess(
      std::move(Fault),
      [this, Here = At.here(), Path = At.path(), Run = At.frame().Under, Buffer,
       Bytes, On = std::move(On), Report = std::move(Report)](
          function_ref<Conclusion(Box &)> Search) mutable {
        // A search that has failed once costs as much each time.
        constexpr unsigned MaxFailures = 4;
        Record &Own = Occasions[On];
        if (Own.IsReported || Own.Failures == MaxFailures)
          return;
        Box Values;
        Conclusion Ended =
            tries(On) ? Search(Values) : Conclusion::unknown({Reason::Budget});
        Own.Failures += Ended.K == Conclusion::Kind::Unknown;
        if (Ended.isFaulty())
          reportOn(On, {},
                   {.Path = Path,
                    .Run = Run,
                    .Values = Values,
                    .Buffer = Buffer,
                    .Extent = Bytes},
                   [&] {
                     size_t Before = Context.Found.Findings.size();
                     Report(
                         [&](const Term *T) { return evaluate(T, Values).Min; },
                         Ended.Inputs);
                     for (Finding &F :
                          llvm::drop_begin(Context.Found.Findings, Before))
                       if (Ended.NeedsInputs)
                         F.Severity = Level::Warning;
                   });
        concludeOn(On, Here, Ended);
      });
}

std::vector<Location> routeOf(ArrayRef<Value> Pointers) {
  std::vector<Location> Route;
  for (const Value &Pointer : Pointers)
    for (const Step &S : stepsTo(Pointer.Trace)) {
      // A loop may take the same steps any number of times.
      if (!llvm::is_contained(Route, S.Where))
        Route.push_back(S.Where);
      // What a kernel does with it is the same for each launch.
      if (S.K == Step::Kind::Launched)
        break;
    }
  return Route;
}

} // namespace culint
