#include "Rules/Check.h"

namespace culint {

std::string causeAt(Location Where) {
  return formatv("{0}:{1}:{2};", Where.File.str(), Where.Line, Where.Column);
}

Finding &Check::report(StringRef Pattern, Location Where,
                       const Twine &Message) {
  return Context.Findings.emplace_back(Finding{.Of = &Context.Of,
                                               .Severity = Context.Of.Severity,
                                               .Pattern = Pattern.str(),
                                               .Where = Where,
                                               .Message = Message.str(),
                                               .Cause = causeAt(Where)});
}

void FlowCheck::once(FlowPoint &At, Location Place,
                     llvm::unique_function<void()> Report) {
  if (Place && !Reported.contains(Place))
    At.onceSettled([this, Place, Report = std::move(Report)]() mutable {
      if (Reported.insert(Place).second)
        Report();
    });
}

std::vector<Finding> runRules(const LinkedBuild &Build,
                              ArrayRef<const Rule *> Rules) {
  std::deque<Finding> All;
  std::vector<std::unique_ptr<Check>> Checks;
  std::vector<FlowObserver *> Observers;
  for (const Rule *R : Rules) {
    Check &C = *Checks.emplace_back(R->Create({*R, Build, All}));
    if (C.followsValues())
      Observers.push_back(&C);
    for (const Module &M : Build.modules())
      C.checkModule(M);
  }
  FlowAnalysis Flow(Build, Observers);
  Build.forEachProgram([&](const Program &P) {
    for (const std::unique_ptr<Check> &C : Checks)
      C->checkProgram(P);
    if (!Observers.empty())
      Flow.run(P);
  });
  for (const std::unique_ptr<Check> &C : Checks)
    C->finish();

  std::set<std::pair<const Rule *, std::string>> Causes;
  std::vector<Finding> Result;
  for (Finding &F : All)
    if (F.Of && Causes.emplace(F.Of, F.Cause).second)
      Result.push_back(std::move(F));
  llvm::sort(Result, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Of->Id, A.Message, A.Cause) <
           std::tie(B.Where, B.Of->Id, B.Message, B.Cause);
  });
  return Result;
}

} // namespace culint
