// What the host has put in a stream, as the rules see it.

#ifndef CULINT_HOST_WORK_H
#define CULINT_HOST_WORK_H

#include "Host/BufferUse.h"
#include "Host/QueueSet.h"

namespace culint {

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
  QueueSet Queues = QueueSet::all();
  /// On some path it is null, as an array's elements are until they are set.
  bool MayBeNull = false;
  /// What holds if it is not; null if that is not known.
  const Term *IsCreated = nullptr;
  /// From its creation.
  const Step *Trace = nullptr;

  bool isDefault() const { return K == Kind::Legacy || K == Kind::PerThread; }
  /// Each that waiting for it may mean.
  QueueSet orNull() const {
    return MayBeNull ? Queues | QueueSet::of(QueueSet::Legacy) |
                           QueueSet::of(QueueSet::PerThread)
                     : Queues;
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
  bool IsKernel = false, IsFree = false;
  Stream On;
  /// The device that was current; none if that is not known.
  std::optional<int64_t> Device;
  /// The calls that lead to it, from the outermost, and then its own place.
  SmallVector<CallPlace, 4> Calls;
  std::vector<BufferUse> Uses;

  Location where() const { return Calls.back().Where; }
};

/// Two uses of one buffer, of which one writes, with nothing to order them.
struct Conflict {
  const Work *Earlier;
  const BufferUse *EarlierUse;
  const Work *Later;
  const BufferUse *LaterUse;
  /// The last call between them that waits, but for something else.
  const Step *WrongWait;
  /// What holds if the earlier is still under way; null for nothing.
  const Term *While;
  TermPool *Terms;

  /// Whether the two are shown to touch the same byte. It takes a search.
  bool overlaps() const {
    return culint::overlaps(*Terms, *EarlierUse, *LaterUse, While);
  }
};

} // namespace culint

#endif
