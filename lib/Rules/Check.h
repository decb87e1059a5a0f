#ifndef CULINT_RULES_CHECK_H
#define CULINT_RULES_CHECK_H

#include "Host/Flow.h"
#include "Host/WitnessRecorder.h"
#include "Rules/InputLimits.h"
#include "Rules/Rule.h"

#include <map>
#include <set>

namespace culint {

/// What the checks have found, before findings with one cause are merged.
struct Outcome {
  std::deque<Finding> Findings;
  std::set<std::string> Suppressions;
  std::vector<LimitHit> LimitsHit;
  std::vector<CheckedPlace> Checked;
  std::vector<Footprint> Footprints;
};

struct CheckContext {
  const Rule &Of;
  const LinkedBuild &Build;
  const InputLimits &Limits;
  Outcome &Found;
};

/// One rule's run over one build. It overrides what it needs: here, and in
/// FlowObserver if it follows values.
///
/// One that follows values is made anew for each FlowTask, and gets the modules
/// of that. Its outcome is cached, so it may look only at the code that the
/// walks come to, at how the program is linked, and at LinkedBuild::isComplete.
/// Its checkProgram is called on another object, which may look at all of the
/// build.
class Check : public FlowObserver {
public:
  explicit Check(const CheckContext &Context)
      : Build(Context.Build), Limits(Context.Limits), Context(Context) {}

  /// For what holds however \p M is linked.
  virtual void checkModule(const Module & /*M*/) {}
  virtual void checkProgram(const Program &) {}
  /// After the last program.
  virtual void finish() {}
  virtual bool followsValues() const { return false; }

protected:
  /// The cause is the place, until the caller sets another.
  virtual Finding &report(StringRef Pattern, Location Where,
                          const Twine &Message);

  /// Drops the findings, of any program, that have \p Reason in SuppressedBy.
  void suppress(const Twine &Reason);

  /// Runs \p Report, and gives \p Route to the findings that it makes.
  void reportByRoute(ArrayRef<Location> Route, function_ref<void()> Report);

  /// Counts a check of \p Place, for the coverage.
  void conclude(Location Place, const Conclusion &Ended);

  const LinkedBuild &Build;
  const InputLimits &Limits;

private:
  friend class FlowCheck;

  CheckContext Context;
  /// By file and position: the index in Outcome::Checked.
  DenseMap<std::pair<Name, uint64_t>, size_t> Places;
};

/// \p Where as a finding's Cause.
std::string causeAt(Location Where);

/// A check that follows values.
class FlowCheck : public Check {
public:
  using Check::Check;
  bool followsValues() const override { return true; }
  void onWalkBegin(const WitnessRecorder &Own) final { Witnesses = &Own; }

protected:
  /// One thing that a pointer may be, and that would be a fault.
  struct Suspect {
    Value Is;
    /// On other paths the pointer is right.
    bool IsMixed = false;
  };
  /// The options of \p Pointer that \p IsWrong holds for, as far as the paths
  /// that bring them are known. With none, the check here is concluded.
  SmallVector<Suspect, 1> suspectsIn(FlowPoint &At, const Value &Pointer,
                                     function_ref<bool(const Value &)> IsWrong);

  /// Tells one finding from another: a helper that is called many times has one
  /// for each way by which a bad value comes to it.
  struct Occasion {
    Location Place;
    std::vector<Location> Route;
    StringRef Kind;

    bool operator<(const Occasion &Other) const {
      return std::tie(Place, Route, Kind) <
             std::tie(Other.Place, Other.Route, Other.Kind);
    }
  };
  using Reporter = llvm::unique_function<void()>;
  /// Gives the value that a term has under a witness.
  using Valuation = function_ref<Wide(const Term *)>;

  // Each of these runs its last argument when the walk ends, unless the
  // occasion has had its finding.

  /// For what is wrong in any run that comes here.
  void once(FlowPoint &At, Occasion On, Reporter Report);
  /// Only if a run comes here with \p Wrong.
  void once(FlowPoint &At, const Suspect &Wrong, Occasion On, Reporter Report);
  /// Only if the program's own values give \p Fault.
  void once(FlowPoint &At, const NumberFault &Fault, Occasion On,
            llvm::unique_function<void(Valuation)> Report);

  /// Only if inputs that the code means to handle give \p Fault. \p Report
  /// shows them itself.
  using AccessReporter =
      llvm::unique_function<void(Valuation, StringRef Inputs)>;
  void once(FlowPoint &At, AccessFault Fault, Occasion On,
            AccessReporter Report);

  bool isReported(const Occasion &On) const;
  /// Reports at once, and shows the inputs that \p Ended has. The finding gets
  /// a record of
  /// \p Fault, which it may add to.
  void reportOn(const Occasion &On, const Conclusion &Ended,
                const Circumstances &Fault, function_ref<void()> Report);
  static Circumstances circumstancesOf(const FlowPoint &At) {
    return {At.path(), At.frame().Under};
  }
  /// For a finding that is reported only after the walk.
  WitnessRecord witnessOf(const Circumstances &Fault) const {
    return Witnesses->record(Fault);
  }
  /// Adds the witness.
  Finding &report(StringRef Pattern, Location Where,
                  const Twine &Message) override;

  /// Counts a search for a witness, and says whether it is still wanted.
  bool tries(const Occasion &On);

private:
  /// A rule may find, once the walk has ended, that there is no fault after
  /// all.
  void concludeOn(const Occasion &On, Location Place, const Conclusion &Ended);

  struct Record {
    unsigned Searches = 0, Failures = 0;
    bool IsReported = false;
  };
  std::map<Occasion, Record> Occasions;
  const WitnessRecorder *Witnesses = nullptr;
  /// While reportOn runs.
  const Circumstances *Reported = nullptr;
};

/// The places of the steps of \p Pointers, as a finding's Route.
std::vector<Location> routeOf(ArrayRef<Value> Pointers);

template <class T> std::unique_ptr<Check> create(const CheckContext &Context) {
  return std::make_unique<T>(Context);
}

} // namespace culint

#endif
