#include "Rules/RunRules.h"
#include "Host/Schedule.h"

#include <map>
#include <optional>

namespace culint {
namespace {

Outcome follow(const LinkedBuild &Build, ArrayRef<const Rule *> Rules,
               const InputLimits &Limits, const FlowTask &Task) {
  std::optional<Program> Linked;
  const Program &P = Task.Unit || Build.Plan.Targets[Task.Target].Kind ==
                                      TargetKind::SharedLibrary
                         ? Build.library(Task.Target)
                         : Linked.emplace(Build, Task.Target);
  Build.Consulted.reset();
  for (const Module *M :
       Task.Unit ? ArrayRef(Task.Unit) : P.Members.getArrayRef())
    Build.Consulted.set(M->Id);
  ArrayRef<const Module *> Modules =
      !Task.Unit ? ArrayRef(Task.New->Members)
                 : ArrayRef(Task.Unit).take_front(Task.IsFirst);
  Outcome Found;
  std::vector<std::unique_ptr<Check>> Checks;
  std::vector<FlowObserver *> Observers;
  for (const Rule *R : Rules) {
    Check &C = *Checks.emplace_back(R->Create({*R, Build, Limits, Found}));
    Observers.push_back(&C);
    for (const Module *M : Modules)
      C.checkModule(*M);
  }
  FlowResult Walked = followValues(Build, P, Task, Observers);
  Found.Footprints = std::move(Walked.Footprints);
  Found.LimitsHit = std::move(Walked.LimitsHit);
  llvm::append_range(Found.Checked, Walked.Launches);
  for (const std::unique_ptr<Check> &C : Checks)
    C->finish();
  return Found;
}

bool isDisputed(const std::string &Ballot, const std::set<std::string> &Votes) {
  if (Ballot.empty())
    return false;
  auto First = Votes.lower_bound(Ballot);
  auto Second = First == Votes.end() ? First : std::next(First);
  return Second != Votes.end() && Second->starts_with(Ballot);
}

std::vector<Finding> settle(Outcome All) {
  auto IsSuppression = [&](const std::string &Reason) {
    return All.Suppressions.contains(Reason);
  };
  std::map<std::pair<const Rule *, std::string>, size_t> Causes;
  std::set<std::tuple<size_t, Location, std::vector<Location>, std::string>>
      Ways;
  std::vector<Finding> Result;
  for (Finding &F : All.Findings) {
    if (llvm::any_of(F.SuppressedBy, IsSuppression))
      continue;
    if (F.RequestedFix && isDisputed(F.RequestedFix->Ballot, All.Suppressions))
      F.RequestedFix.reset();
    auto [It, IsNew] = Causes.try_emplace({F.Of, F.Cause}, Result.size());
    if (Ways.emplace(It->second, F.Where, F.Route, F.Pattern).second)
      (IsNew ? Result : Result[It->second].Others).push_back(std::move(F));
  }
  llvm::sort(Result, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Of->Id, A.Message, A.Cause) <
           std::tie(B.Where, B.Of->Id, B.Message, B.Cause);
  });
  return Result;
}

} // namespace

RuleResults runRules(const LinkedBuild &Build, ArrayRef<const Rule *> Rules,
                     TaskRunner Run, const InputLimits &Limits) {
  if (!Build.Plan.Units.empty())
    useProjectModels(Build.Plan.Units.front().Own.get());
  Outcome All;
  std::vector<std::unique_ptr<Check>> OfBuild;
  std::vector<const Rule *> OfProgram;
  for (const Rule *R : Rules) {
    for (auto *Create : {R->Create, R->CreateForBuild}) {
      std::unique_ptr<Check> C =
          Create ? Create({*R, Build, Limits, All}) : nullptr;
      if (C && C->followsValues())
        OfProgram.push_back(R);
      if (C)
        OfBuild.push_back(std::move(C));
    }
  }
  for (const std::unique_ptr<Check> &C : OfBuild)
    for (const Module &M : Build.modules())
      if (!C->followsValues())
        C->checkModule(M);
  Schedule Plan(Build);
  Build.forEachProgram([&](const Program &P, const Portion &New) {
    for (const std::unique_ptr<Check> &C : OfBuild)
      C->checkProgram(P);
    if (!OfProgram.empty())
      Plan.add(P, New);
  });
  auto Follow = [&](const FlowTask &Task) {
    return follow(Build, OfProgram, Limits, Task);
  };
  while (!Plan.isOver()) {
    std::vector<FlowTask> Tasks = Plan.nextRound();
    for (auto [Task, Found] : llvm::zip_equal(Tasks, Run(Tasks, Follow))) {
      Plan.note(Task, Found.Footprints);
      llvm::move(Found.Findings, std::back_inserter(All.Findings));
      All.Suppressions.merge(Found.Suppressions);
      llvm::append_range(All.Checked, Found.Checked);
    }
  }
  for (const std::unique_ptr<Check> &C : OfBuild)
    C->finish();
  CoverageCount Covered = countCoverage(std::move(All.Checked));
  return {settle(std::move(All)), std::move(Covered)};
}

} // namespace culint
