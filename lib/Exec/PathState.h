#ifndef CULINT_EXEC_PATHSTATE_H
#define CULINT_EXEC_PATHSTATE_H

#include "Exec/Contents.h"
#include "Exec/PersistentArray.h"

namespace culint {

/// What the Environment keeps along each path. It is never changed in place.
struct EnvironmentState;

/// By Region::Index; null where a region still has its initial contents.
using Store = PersistentArray<llvm::IntrusiveRefCntPtr<Contents>>;

/// All that is known at one point, of the paths that meet there.
struct PathState {
  PathCondition Path = nullptr;
  Store Memory;
  /// Of the running call; the last is what it returns.
  PersistentArray<Value> Locals;
  /// Changes whenever code that is not followed may have run, or something may
  /// have been written through a pointer that is not.
  uint32_t Epoch = 1;
  /// How many of the global variables that can change have been havocked.
  uint32_t EscapedGlobals = 0;
  const EnvironmentState *Extra = nullptr;
};

} // namespace culint

#endif
