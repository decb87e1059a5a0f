// Whether two accesses that meet do harm. Much code races by design: threads
// store the same value, look before an atomic update, or poll a flag.

#ifndef CULINT_KERNEL_CONFLICTS_H
#define CULINT_KERNEL_CONFLICTS_H

#include "Kernel/Guards.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace culint {

/// An access by all threads of one block.
struct BlockAccess {
  const ThreadEvent &event() const { return *At.Event; }
  const LaneMask &threads() const {
    return Block->reach(At.Event->Path, At.In).Possible;
  }
  LaneValue address() const { return Block->addressOf(*At.Event, At.In); }
  LaneSpan span() const { return {address().Is, At.Event->Bytes}; }

  Occurrence At;
  LaneEvaluator *Block = nullptr;
};

/// One thread's part in it.
struct ThreadAccess : BlockAccess {
  ThreadId Thread = 0;
};

class ConflictPolicy {
public:
  explicit ConflictPolicy(const KernelSummary &Kernel);

  /// The same for two events that use the same memory. All `extern __shared__`
  /// arrays do.
  static const void *memoryOf(const ThreadEvent &Access);
  /// Whether any two accesses to its memory could conflict.
  bool isContended(const ThreadEvent &Access) const {
    return Access.isAccess() && Access.Buffer &&
           Contended.contains(memoryOf(Access));
  }
  /// Whether \p Access is the write of a read-modify-write.
  bool isUpdate(const ThreadEvent &Access) const {
    return Updates.contains(&Access);
  }
  /// They may be of two iterations.
  bool areOneUpdate(const ThreadEvent &A, const ThreadEvent &B) const;

  /// By their kinds alone.
  bool mayConflict(const ThreadEvent &A, const ThreadEvent &B) const;
  /// \p Earlier is the one that comes first in the code.
  bool isHarmful(const ThreadAccess &Earlier, const ThreadAccess &Later) const;
  /// Whether nothing says that the guards are there to keep the two apart.
  bool mayBothHappen(const ThreadAccess &Earlier, ArrayRef<Guard> OfEarlier,
                     const ThreadAccess &Later, ArrayRef<Guard> OfLater) const;

private:
  DenseSet<const void *> Contended;
  /// With the site of each one's read.
  DenseMap<const ThreadEvent *, uint64_t> Updates;
  /// The sites of the reads that an atomic operation on their memory follows.
  DenseSet<std::pair<uint64_t, const void *>> Looks;
};

/// As in `s[i] += s[i ^ 1]` on shared memory. That is how a warp reduces, and
/// nothing parts its lanes between the read and the write.
bool areOneStatement(const ThreadEvent &Read, const ThreadEvent &Write);

} // namespace culint

#endif
