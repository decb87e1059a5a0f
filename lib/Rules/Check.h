#ifndef CULINT_RULES_CHECK_H
#define CULINT_RULES_CHECK_H

#include "Program/Flow.h"
#include "Rules/Rule.h"

#include <set>

namespace culint {

class ThreadObserver;

/// What the checks have found, before findings with one cause are merged.
struct Outcome {
  std::deque<Finding> Findings;
  std::set<std::string> Excuses;
  std::vector<Shortfall> Shortfalls;
};

struct CheckContext {
  const Rule &Of;
  const LinkedBuild &Build;
  Outcome &Found;
};

/// One rule's run over one build. It overrides what it needs: here, and in
/// FlowObserver if it follows values.
///
/// One that follows values is made anew for each program, and gets the modules
/// of that program's Portion. Its outcome is cached, so it may look at nothing
/// but the program's inputs and LinkedBuild::isComplete; for an open program,
/// at all of the build.
class Check : public FlowObserver {
public:
  explicit Check(const CheckContext &Context)
      : Build(Context.Build), Context(Context) {}

  /// For what holds however \p M is linked.
  virtual void checkModule(const Module & /*M*/) {}
  virtual void checkProgram(const Program &) {}
  /// After the last program.
  virtual void finish() {}
  virtual bool followsValues() const { return false; }
  /// Not null if it also watches the threads of each kernel.
  virtual ThreadObserver *threadObserver() { return nullptr; }

protected:
  /// The cause is the place, until the caller sets another.
  Finding &report(StringRef Pattern, Location Where, const Twine &Message);

  /// Drops the findings, of any program, that have \p Reason in Unless.
  void excuse(const Twine &Reason);

  /// Runs \p Report, and gives \p Route to the findings that it makes.
  void reportByRoute(ArrayRef<Location> Route, function_ref<void()> Report);

  const LinkedBuild &Build;

private:
  CheckContext Context;
};

/// \p Where as a finding's Cause.
std::string causeAt(Location Where);

/// A check that follows values.
class FlowCheck : public Check {
public:
  using Check::Check;
  bool followsValues() const override { return true; }

protected:
  /// Runs \p Report once what is known at \p At has settled, unless that place
  /// has had its finding of that \p Kind by that route, as in a helper that is
  /// called many times.
  void once(FlowPoint &At, Location Place, std::vector<Location> Route,
            llvm::unique_function<void()> Report, StringRef Kind = "");

private:
  std::set<std::tuple<Location, std::vector<Location>, StringRef>> Reported;
};

/// The places of the steps of \p Pointers, as a finding's Route.
std::vector<Location> routeOf(ArrayRef<Value> Pointers);

/// Each thing that \p Pointer may be, if all but null satisfy \p Holds.
SmallVector<Value, 1> eachIfAlways(const Value &Pointer,
                                   function_ref<bool(const Value &)> Holds);

template <class T> std::unique_ptr<Check> create(const CheckContext &Context) {
  return std::make_unique<T>(Context);
}

} // namespace culint

#endif
