#include "Rules/Check.h"

#include "Rules/Wording.h"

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

void Check::reportByRoute(ArrayRef<Location> Route,
                          function_ref<void()> Report) {
  size_t Before = Context.Found.Findings.size();
  Report();
  for (Finding &F : llvm::drop_begin(Context.Found.Findings, Before))
    F.Route = Route;
}

void FlowCheck::once(FlowPoint &At, Location Place, std::vector<Location> Route,
                     llvm::unique_function<void()> Report, StringRef Kind) {
  std::tuple Key(Place, std::move(Route), Kind);
  if (Place && !Reported.contains(Key))
    At.onceSettled(
        [this, Key = std::move(Key), Report = std::move(Report)]() mutable {
          if (Reported.insert(Key).second)
            reportByRoute(std::get<1>(Key), Report);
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

SmallVector<Value, 1> eachIfAlways(const Value &Pointer,
                                   function_ref<bool(const Value &)> Holds) {
  SmallVector<Value, 1> Each;
  if (Pointer.ifAlways(Holds))
    llvm::copy_if(Pointer.options(), std::back_inserter(Each),
                  [](const Value &Option) { return !Option.isNull(); });
  return Each;
}

} // namespace culint
