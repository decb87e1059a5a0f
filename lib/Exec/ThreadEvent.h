// What one symbolic thread of a kernel does that other threads can notice. The
// list of these is the kernel's summary for one launch.

#ifndef CULINT_EXEC_THREADEVENT_H
#define CULINT_EXEC_THREADEVENT_H

#include "Exec/Value.h"
#include "Models/Coordinates.h"
#include "Models/Model.h"

namespace culint {

/// An instruction of device code, with the calls that lead to it.
struct Site {
  Definition In;
  Register At = 0;
  /// Null in the kernel.
  const Site *Caller = nullptr;
  /// The same for each iteration of a loop; see extendKey().
  uint64_t Key = 0;
  /// In a library's code, the project's call that led there.
  Location Where;
};

/// A call of a function that takes a mask of lanes.
struct WarpCall {
  Name Function;
  Shuffle Reads = Shuffle::None;
  /// Null where they are not known. The last two are for a shuffle.
  const Term *Mask = nullptr, *Lane = nullptr, *Width = nullptr;
  const Site *At = nullptr;
};

struct ThreadEvent {
  enum class Kind : uint8_t {
    Read,
    Write,
    Atomic,
    /// A library's function that all threads call, with Buffer as its scratch
    /// space. It may wait for any of them.
    Collective,
    Barrier,
    Fence,
    /// A branch on a value that another thread may have set as a signal.
    Poll,
    /// The result of the shuffle Call is computed with, or stored.
    ShuffleUse,
    /// It waits for the kernel that was launched before it.
    DependencyWait,
    /// The events between these stand for each iteration Counter of a loop. At
    /// the end, Path is what holds if another follows, and null if none does.
    LoopBegin,
    LoopEnd,
  };

  bool is(Kind Wanted) const { return K == Wanted; }
  bool isAccess() const { return K <= Kind::Atomic; }
  bool isShared() const { return Buffer && Buffer->In == Memory::Shared; }
  /// Whether all threads of a block have to come to it.
  bool isBlockBarrier() const {
    return is(Kind::Barrier) && Scope >= ThreadScope::Block;
  }

  Kind K = Kind::Read;
  /// Of a barrier, a fence or an atomic operation.
  ThreadScope Scope = ThreadScope::Grid;
  bool IsVolatile = false;
  /// A barrier of PTX's, which threads may come to at different places.
  bool IsCounted = false;
  /// For a loop's end: its values are right for its first iteration only.
  bool IsAbandoned = false;
  uint32_t Bytes = 0, Alignment = 1;
  /// Null if it is not known which buffer it is.
  Region *Buffer = nullptr;
  const Term *Offset = nullptr;
  /// What a write stores; null if that is not known.
  const Term *Stored = nullptr;
  const Step *Trace = nullptr;
  /// For a warp's barrier whose mask may be wrong, and for a ShuffleUse.
  const WarpCall *Call = nullptr;
  const Term *Counter = nullptr;
  const Site *At = nullptr;
  PathCondition Path = nullptr;
};

} // namespace culint

#endif
