#ifndef CULINT_EXEC_JOURNAL_H
#define CULINT_EXEC_JOURNAL_H

#include "Exec/ThreadEvent.h"

#include "llvm/ADT/FunctionExtras.h"

#include <vector>

namespace culint {

/// What a walk has concluded so far. A pass over a loop or a kernel rests on a
/// guess about what changes in it; if that turns out wrong, all that the pass
/// added here is taken back.
class Journal {
public:
  using Action = llvm::unique_function<void()>;
  struct Mark {
    size_t Deferred, Undos, Events;
  };

  /// \p Later runs when the walk ends, unless it is taken back.
  void defer(Action Later) { Deferred.push_back(std::move(Later)); }
  /// \p Undo runs if what has just been done is taken back.
  void onRollback(Action Undo) { Undos.push_back(std::move(Undo)); }

  Mark mark() const { return {Deferred.size(), Undos.size(), Events.size()}; }
  void rollBack(Mark To) {
    Deferred.resize(To.Deferred);
    Events.resize(To.Events);
    for (; Undos.size() > To.Undos; Undos.pop_back())
      Undos.back()();
  }

  void commit() {
    for (Action &Each : Deferred)
      Each();
    Deferred.clear();
    Undos.clear();
  }

  /// Of the kernel that is being walked.
  std::vector<ThreadEvent> Events;

private:
  std::vector<Action> Deferred, Undos;
};

} // namespace culint

#endif
