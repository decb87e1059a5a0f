// What the host has put in a stream, as the rules see it.

#ifndef CULINT_PROGRAM_WORK_H
#define CULINT_PROGRAM_WORK_H

#include "Program/BufferUse.h"

namespace culint {

/// Streams and events, a bit for each.
using QueueSet = uint64_t;
inline constexpr QueueSet LegacyQueue = 1;
inline constexpr QueueSet PerThreadQueue = 2;
/// Stands for the events that are recorded out of sight.
inline constexpr QueueSet OtherEvents = 4;
inline constexpr QueueSet AllQueues = ~QueueSet{0};

struct Stream {
  enum class Kind : uint8_t {
    Unknown,
    Legacy,
    PerThread,
    /// Or with flags that are not known.
    Blocking,
    NonBlocking,
  };

  Kind K = Kind::Unknown;
  /// Each that it may be, other than null.
  QueueSet Queues = AllQueues;
  /// On some path it is null, as an array's elements are until they are set.
  bool MayBeNull = false;
  /// From its creation.
  const Step *Trace = nullptr;

  bool isDefault() const { return K == Kind::Legacy || K == Kind::PerThread; }
  /// Each that waiting for it may mean.
  QueueSet orNull() const {
    return Queues | (MayBeNull ? LegacyQueue | PerThreadQueue : 0);
  }
};

/// A place in the project's code, and the function that it is in.
struct CallPlace {
  Location Where;
  Name In;
};

/// A launch, a copy or the like; or else a read by the host.
struct Work {
  /// Of the kernel or the library's function, if there is one.
  Name Spelling;
  bool IsKernel = false;
  Stream On;
  /// The calls that lead to it, from the outermost, and then its own place.
  ArrayRef<CallPlace> Calls;
  ArrayRef<BufferUse> Uses;

  Location where() const { return Calls.back().Where; }
};

/// Two uses of the same bytes, of which one writes, with nothing to order them.
struct Conflict {
  const Work *Earlier;
  const BufferUse *EarlierUse;
  const Work *Later;
  const BufferUse *LaterUse;
  /// The last call between them that waits, but for something else.
  const Step *WrongWait;
};

} // namespace culint

#endif
