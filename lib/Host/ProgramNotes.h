#ifndef CULINT_HOST_PROGRAMNOTES_H
#define CULINT_HOST_PROGRAMNOTES_H

#include "Host/Budgets.h"
#include "Host/Flow.h"
#include "Kernel/Divergence.h"
#include "Kernel/LaneTables.h"
#include "Link/CodeCache.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace culint {

/// What the walks of one task share.
class ProgramNotes {
public:
  ProgramNotes(const LinkedBuild &Build, const Program &P, const FlowTask &Task)
      : Build(Build), P(P), Spending(Task) {}

  /// The blocks of \p Function that a walk has been through on that side.
  llvm::BitVector &visitedIn(Definition Function, Side On);
  /// Whether \p Function has been followed for every call that was met.
  bool isCovered(Definition Function, Side On);
  /// Of the program's members.
  std::vector<Footprint> footprints();

  /// Whether \p Variable keeps the value that its initialiser gives it.
  bool isNeverWritten(Definition Variable) const;
  /// Whether nothing can call \p Function.
  bool isUnused(const Symbol &Function) const;

  /// What findOptimisedUses() gathers.
  struct Uses {
    /// The key of each symbol that code which is run refers to.
    DenseSet<Name> Symbols;
    /// The virtual tables of the objects outside a stack.
    DenseSet<Name> EscapedTables;
    bool CallsUnknownTable = false;
  };
  std::optional<Uses> Used;

  bool HasMain = false;
  DenseSet<std::pair<const Symbol *, Side>> WalkedAlone;
  /// The functions in units that Budgets::admits has kept out.
  llvm::SetVector<std::pair<const Module *, Name>> LeftToOthers;

  std::vector<LimitHit> LimitsHit;
  std::map<Location, Conclusion> Launches;
  /// The kernels that have a summary, and the fingerprints of those checked.
  DenseSet<const Symbol *> Summarised;
  DenseSet<uint64_t> Fingerprints;
  LaneTableCache Tables;
  FruitlessSearches Fruitless;

  const LinkedBuild &Build;
  const Program &P;
  CodeCache Code;
  Budgets Spending;

private:
  struct Visits {
    const Module *In;
    llvm::BitVector Blocks;
  };
  /// By side.
  std::array<std::unordered_map<const Symbol *, Visits>, 2> Visited;
};

} // namespace culint

#endif
