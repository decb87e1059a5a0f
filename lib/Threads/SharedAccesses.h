// The accesses to shared memory since the last barrier, and the search among
// them for two threads that come to the same bytes.

#ifndef CULINT_THREADS_SHAREDACCESSES_H
#define CULINT_THREADS_SHAREDACCESSES_H

#include "Threads/Threads.h"

namespace culint {

struct SharedAccess : MemoryAccess {
  Site At;
  const Presence *Threads = nullptr;
  /// How often the threads of a warp had run together before it.
  unsigned WarpEpoch = 0;

  bool writes() const { return K != Kind::Read; }
};

struct Race {
  /// The same access, if two of its threads write one place.
  SharedAccess Earlier, Later;
  ThreadId First = 0, Second = 0;
  bool IsOneAccess = false;
};

class SharedAccesses {
public:
  /// None unless it is of shared memory, at an affine address.
  std::optional<SharedAccess> describe(ThreadPoint &At,
                                       const MemoryAccess &Access) const;
  void add(const SharedAccess &Access);
  /// Leaves out the cases in which some thread is in \p Threads.
  void exclude(ThreadPoint &At, const Presence *Threads);
  void orderWarps(ThreadPoint &At);
  void clear() {
    Reads.clear();
    Writes.clear();
  }
  bool empty() const { return Reads.empty() && Writes.empty(); }

  /// With an earlier access, or else with itself.
  std::optional<Race> findConflict(ThreadPoint &At, const SharedAccess &Later);

private:
  std::optional<Race> compare(ThreadPoint &At, const SharedAccess &Earlier,
                              const SharedAccess &Later, bool IsOneAccess);

  std::vector<SharedAccess> Reads, Writes;
  unsigned WarpEpoch = 0;
  /// Those that took part when warps last ran together.
  const ThreadMask *InStep = nullptr;
  /// Pairs of accesses in which no two threads come to the same bytes.
  DenseSet<
      std::tuple<const ThreadTerm *, const ThreadMask *, const ThreadTerm *,
                 const ThreadMask *, int64_t, uint64_t>>
      Apart;
};

} // namespace culint

#endif
