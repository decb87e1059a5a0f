#ifndef CULINT_HOST_BUDGETS_H
#define CULINT_HOST_BUDGETS_H

#include "Host/FlowTask.h"
#include "Link/LinkedBuild.h"

#include <unordered_map>

namespace culint {

/// Each function gets a number of steps, over all its calls in one task.
/// That keeps the work linear in the program's size. A budget may cost a
/// function its callers' values, but never the analysis: one that is refused is
/// walked alone.
class Budgets {
public:
  explicit Budgets(const FlowTask &Task);

  struct Account {
    int64_t Spent = 0;
    bool WasRefused = false;
    /// One call of it has taken a whole budget.
    bool IsCostly = false;
  };
  Account &of(const Symbol &Function) { return Accounts[&Function]; }

  /// A function this short is part of its caller, which pays for it. So
  /// accessors and wrappers are followed however often they are called.
  static bool isShort(const Symbol &Function);
  /// Whether \p Callee may be followed, under a caller that \p Payer pays for.
  bool allows(Definition Callee, const Account &Payer);
  void charge(Account &Payer, const Module &In, int64_t Steps);
  /// One call of \p Function has ended, which cost its payer \p Steps.
  void noteCall(const Symbol &Function, int64_t Steps);

  /// Whether the task may follow calls into \p M, which is another unit.
  bool admits(const Module &M);

private:
  /// Whether an earlier program has had the full budgets for \p M's code.
  bool isBorrowed(const Module &M) const { return !Own.contains(&M); }

  const FlowTask &Task;
  DenseSet<const Module *> Own;
  /// The units of divided libraries that it has followed calls into.
  DenseSet<const Module *> Admitted;
  std::unordered_map<const Symbol *, Account> Accounts;
  int64_t SpentInAll = 0, SpentOnBorrowed = 0;
  /// Some function has spent all that it may on the short ones that it calls.
  bool HasRunDry = false;
};

} // namespace culint

#endif
