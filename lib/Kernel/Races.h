// The search for two threads of a launch that meet in memory with no order.

#ifndef CULINT_KERNEL_RACES_H
#define CULINT_KERNEL_RACES_H

#include "Kernel/Conflicts.h"
#include "Kernel/ThreadQuery.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <vector>

namespace culint {

struct Race {
  enum class Kind : uint8_t {
    Unordered,
    /// One of the threads skips the barrier Between.
    SkippedBarrier,
    /// The atomic operations, or the fence Between, are only for one block.
    NarrowScope,
    /// Two collective calls have the same scratch space.
    ScratchReuse,
  };
  const ThreadWitness &earlier() const { return Witness.Threads[0]; }
  const ThreadWitness &later() const { return Witness.Threads[1]; }
  bool isAcrossBlocks() const {
    return ArrayRef(earlier().Index).drop_front(3) !=
           ArrayRef(later().Index).drop_front(3);
  }

  Kind K = Kind::Unordered;
  /// The threads are in the order of the code.
  LaunchWitness Witness;
  const ThreadEvent *Between = nullptr;
  /// A thread that does wait there.
  ThreadWitness Waits;
  /// They are the read and the write of one update, such as `sum += x`.
  bool IsUpdate = false;
  /// Several threads write the place, so that no barrier would help.
  bool HasManyWriters = false;
  /// Only threads of one warp meet.
  bool IsWithinWarp = false;
};

/// What the searches under one scenario share, and what they have found.
struct RaceSearch {
  /// Counts \p A and \p B as not shown to be apart.
  void doubt(const ThreadEvent &A, const ThreadEvent &B, const Cause &Why) {
    Doubts.try_emplace(&A, Why);
    Doubts.try_emplace(&B, Why);
  }
  /// Whether threads of \p A and \p B may come to one byte. If not, and that is
  /// no proof since the run \p IsSample, they are in doubt.
  bool mayMeet(const BlockAccess &A, const BlockAccess &B, bool IsSample);
  /// Whether it is proved that no two threads meet in \p A and \p B.
  bool areApart(const LaneEvaluator &Block, const ThreadEvent &A,
                const ThreadEvent &B);

  const ConflictPolicy &Policy;
  const GuardClassifier &Guards;
  DenseMap<const ThreadEvent *, Cause> &Doubts;
  std::vector<Race> Found;
  std::map<std::pair<const ThreadEvent *, const ThreadEvent *>, bool> Apart;
};

// BlockRaces.cpp
void findRacesInBlock(RaceSearch &Search, LaneEvaluator &Block);
// GridRaces.cpp
void findRacesBetweenBlocks(RaceSearch &Search, LaneEvaluator &First,
                            LaneEvaluator &Second);

} // namespace culint

#endif
