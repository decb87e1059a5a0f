#ifndef CULINT_PROGRAM_PROGRAMNOTES_H
#define CULINT_PROGRAM_PROGRAMNOTES_H

#include "Program/LinkedBuild.h"
#include "Program/Shortfall.h"

#include <unordered_map>

namespace culint {

/// What the runs of the flow analysis over one program share.
class ProgramNotes {
public:
  ProgramNotes(const LinkedBuild &Build, const Program &P, const Portion &New);

  /// Each function gets a number of steps, over all its calls. That keeps the
  /// work linear in the size of the program.
  struct Budget {
    int64_t Spent = 0;
    bool WasRefused = false;
    /// One call of it has taken a whole budget.
    bool IsCostly = false;
  };
  Budget &budgetOf(const Symbol &Function) { return Budgets[&Function]; }
  int64_t SpentInAll = 0;
  /// Some function has spent all that it may on the short ones that it calls.
  bool HasRunDry = false;
  /// Whether an earlier program has had the full budgets for \p M's code.
  bool isBorrowed(const Module &M) const { return !Own.contains(&M); }
  /// What all such code has taken in this one.
  int64_t SpentOnBorrowed = 0;
  /// Whether \p Function has been run for every call that was met.
  bool isCovered(const Symbol &Function) const;

  /// Whether \p Variable keeps the value that its initialiser gives it.
  bool isNeverWritten(Definition Variable);

  /// Whether nothing can call \p Function.
  bool isUnused(const Symbol &Function);

  /// For each block that a later one jumps back to, the locals other than
  /// pointers that are set in between.
  using Loops = DenseMap<BlockId, SmallVector<uint32_t, 4>>;
  const Loops &loopsOf(const Body &Code);

  /// If set, gets the key of each symbol that code which is run refers to.
  DenseSet<Name> *Used = nullptr;
  /// Then also: the virtual tables of the objects outside a stack.
  DenseSet<Name> EscapedTables;
  bool CallsUnknownTable = false;

  std::vector<Shortfall> Shortfalls;

  const LinkedBuild &Build;
  const Program &P;

private:
  DenseSet<const Module *> Own;
  std::unordered_map<const Symbol *, Budget> Budgets;
  std::unordered_map<const Body *, Loops> LoopsByBody;
  std::optional<DenseSet<Name>> Referenced;
};

} // namespace culint

#endif
