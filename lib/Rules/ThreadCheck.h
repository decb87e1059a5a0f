#ifndef CULINT_RULES_THREADCHECK_H
#define CULINT_RULES_THREADCHECK_H

#include "Rules/Check.h"
#include "Threads/SharedAccesses.h"

namespace culint {

/// A check that watches the threads of each kernel.
class ThreadCheck : public Check, public ThreadObserver {
public:
  using Check::Check;
  bool followsValues() const override { return true; }
  ThreadObserver *threadObserver() override { return this; }

protected:
  bool isReported(const Site &Place) const {
    return Reported.contains({lineOf(Place.Where), {}});
  }

  /// Reports \p Message once the run has settled, unless \p Place's line has
  /// had its finding. After \p Notes come the calls that lead there, and the
  /// launch. A fault that depends on the launch's arguments has a \p Route.
  void add(ThreadPoint &At, StringRef Pattern, const Site &Place,
           std::string Message, std::vector<Note> Notes, std::string Help,
           std::vector<Location> Route = {});

private:
  /// Instantiations of one template may part within a line.
  static Location lineOf(Location Where) { return {Where.File, Where.Line}; }

  std::set<std::pair<Location, std::vector<Location>>> Reported;
};

/// "thread 5", or "thread (5, 1)" in a block with rows.
std::string describeThread(ThreadPoint &At, ThreadId Thread);

/// "reads", "writes" or "updates".
StringRef describe(MemoryAccess::Kind K);

/// "'tile' at byte 16", for what \p Thread comes to.
std::string describePlace(ThreadPoint &At, const Form &Address,
                          ThreadId Thread);

} // namespace culint

#endif
