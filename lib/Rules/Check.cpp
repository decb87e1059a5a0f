#include "Rules/Check.h"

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

void Check::excuse(const Twine &Reason) {
  Context.Found.Excuses.insert(Reason.str());
}

void FlowCheck::once(FlowPoint &At, Location Place,
                     llvm::unique_function<void()> Report) {
  if (Place && !Reported.contains(Place))
    At.onceSettled([this, Place, Report = std::move(Report)]() mutable {
      if (Reported.insert(Place).second)
        Report();
    });
}

} // namespace culint
