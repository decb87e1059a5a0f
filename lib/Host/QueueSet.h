#ifndef CULINT_HOST_QUEUESET_H
#define CULINT_HOST_QUEUESET_H

#include "llvm/ADT/SmallBitVector.h"

namespace culint {

/// Some streams and events, or all that there are.
class QueueSet {
public:
  /// The queues that every program has. The last stands for the events that are
  /// recorded out of sight.
  enum : uint8_t { Legacy, PerThread, OtherEvents, FirstCreated };

  QueueSet() = default;
  static QueueSet of(unsigned Queue) {
    QueueSet One;
    One.Members.resize(Queue + 1);
    One.Members.set(Queue);
    return One;
  }
  static QueueSet all() {
    QueueSet All;
    All.IsAll = true;
    return All;
  }

  bool empty() const { return !IsAll && Members.none(); }
  bool overlaps(const QueueSet &Other) const {
    return IsAll         ? !Other.empty()
           : Other.IsAll ? !empty()
                         : Members.anyCommon(Other.Members);
  }
  bool contains(const QueueSet &Other) const {
    return IsAll || (!Other.IsAll && !Other.Members.test(Members));
  }

  QueueSet &operator|=(const QueueSet &Other) {
    IsAll |= Other.IsAll;
    Members |= Other.Members;
    return *this;
  }
  QueueSet operator|(const QueueSet &Other) const {
    return QueueSet(*this) |= Other;
  }

private:
  llvm::SmallBitVector Members;
  bool IsAll = false;
};

} // namespace culint

#endif
