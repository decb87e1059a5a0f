#ifndef CULINT_PROGRAM_CALLCONTEXT_H
#define CULINT_PROGRAM_CALLCONTEXT_H

#include "Program/Value.h"

namespace culint {

/// One chain of calls from the entry point, with the calls and objects that its
/// last function makes. There are millions, so each has its own small tables:
/// one table for all would miss the processor's cache on every call.
class CallContext {
public:
  /// Each is null at first.
  CallContext *&calleeAt(const Instruction *Site) { return at(Callees, Site); }
  Object *&objectAt(const Instruction *Site, unsigned Which, Memory In) {
    return at(Objects, std::tuple(Site, Which, In));
  }

private:
  template <class Key, class T>
  using Table = SmallVector<std::pair<Key, T *>, 1>;

  /// Code runs mostly in order, so new entries go at the end.
  template <class Key, class T>
  static T *&at(Table<Key, T> &Sorted, Key Wanted) {
    auto It = llvm::partition_point(
        Sorted, [&](const auto &Each) { return Each.first < Wanted; });
    if (It == Sorted.end() || It->first != Wanted)
      It = Sorted.insert(It, {Wanted, nullptr});
    return It->second;
  }

  Table<const Instruction *, CallContext> Callees;
  Table<std::tuple<const Instruction *, unsigned, Memory>, Object> Objects;
};

} // namespace culint

#endif
