#ifndef CULINT_HOST_PROGRAMNOTES_H
#define CULINT_HOST_PROGRAMNOTES_H

#include "Host/Budgets.h"
#include "Host/Flow.h"
#include "Kernel/LaneTables.h"
#include "Link/CodeCache.h"

#include "llvm/ADT/BitVector.h"

#include <map>

namespace culint {

/// What the walks through one program share.
class ProgramNotes {
public:
  ProgramNotes(const LinkedBuild &Build, const Program &P, const Portion &New)
      : Build(Build), P(P), Spending(New) {}

  /// The blocks of \p Function that a walk has been through on that side.
  llvm::BitVector &visitedIn(const Symbol &Function, Side On);
  /// Whether \p Function has been followed for every call that was met.
  bool isCovered(const Symbol &Function, Side On);

  /// Whether \p Variable keeps the value that its initialiser gives it.
  bool isNeverWritten(Definition Variable) const;
  /// Whether the program's host code names \p Function.
  bool isNamed(const Symbol &Function);
  /// Whether nothing can call \p Function.
  bool isUnused(const Symbol &Function);

  /// What findOptimisedUses() gathers.
  struct Uses {
    /// The key of each symbol that code which is run refers to.
    DenseSet<Name> Symbols;
    /// The virtual tables of the objects outside a stack.
    DenseSet<Name> EscapedTables;
    bool CallsUnknownTable = false;
  };
  std::optional<Uses> Used;

  std::vector<Shortfall> Shortfalls;
  std::map<Location, Conclusion> Launches;
  /// The kernels that have a summary, and the fingerprints of those checked.
  DenseSet<const Symbol *> Summarised;
  DenseSet<uint64_t> Fingerprints;
  LaneTableCache Tables;

  const LinkedBuild &Build;
  const Program &P;
  CodeCache Code;
  Budgets Spending;

private:
  std::array<std::unordered_map<const Symbol *, llvm::BitVector>, 2> Visited;
  std::optional<DenseSet<Name>> Named;
};

} // namespace culint

#endif
