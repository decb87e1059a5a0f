// A part of following a build's values. It has its own budgets, so its outcome
// depends only on what is written here and on the units that it consults.

#ifndef CULINT_HOST_FLOWTASK_H
#define CULINT_HOST_FLOWTASK_H

#include "Link/LinkedBuild.h"

#include "llvm/ADT/BitVector.h"

#include <vector>

namespace culint {

/// Where the walks of a task have been in one function.
struct Footprint {
  /// Among the members of the program.
  uint32_t Member = 0;
  Name Key;
  Side On = Side::Host;
  uint32_t BlockCount = 0;
  std::vector<BlockId> Visited;
  /// A call of it was not followed.
  bool WasRefused = false;
  bool WasWalkedAlone = false;

  void fields(auto &Visit) {
    Visit(Member, Key, On, BlockCount, Visited, WasRefused, WasWalkedAlone);
  }
};

/// A function that a walk may have to start from, as earlier tasks have left
/// it.
struct Entry {
  Definition Function;
  llvm::BitVector Visited;
  bool WasRefused = false, WasWalkedAlone = false;
};

struct Entries {
  std::vector<Entry> OfHost, OfDevice;
};

/// All the functions of \p P that \p New has, each once.
Entries entriesOf(const Program &P, const Portion &New);

struct FlowTask {
  TargetId Target = 0;
  const Portion *New = nullptr;
  /// By unit: those with kernels in the libraries that are divided by unit.
  const llvm::BitVector *Divided = nullptr;

  /// Null if the task is the whole portion, with all its entries.
  const Module *Unit = nullptr;
  Entries Starts;
  /// Of its unit's tasks. The last takes the blocks that no path has come to.
  bool IsFirst = true, IsLast = true;
};

} // namespace culint

#endif
