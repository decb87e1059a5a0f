#ifndef CULINT_HOST_SCHEDULE_H
#define CULINT_HOST_SCHEDULE_H

#include "Host/FlowTask.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <deque>
#include <vector>

namespace culint {

/// Divides the following of a build's values into tasks.
///
/// A program is one task. A large library, which no `main` ties together, has a
/// few for each unit, so that an edit costs little. They come in rounds,
/// callers first, since those know more than their callees do alone.
class Schedule {
public:
  explicit Schedule(const LinkedBuild &Build)
      : Build(Build), Divided(Build.modules().size()) {}

  void add(const Program &P, const Portion &New);

  /// Tasks that do not depend on each other. There may be none.
  std::vector<FlowTask> nextRound();
  bool isOver() const { return Round > Rest; }
  /// Tells the later rounds what \p Task has done.
  void note(const FlowTask &Task, ArrayRef<Footprint> Footprints);

private:
  /// Each round starts from these: the functions that nothing calls by name;
  /// those that were called and not followed; and all that is left.
  enum : unsigned { Roots, Refused, Rest };

  struct Library {
    const Program *Linked = nullptr;
    const Portion *New = nullptr;
    Entries All;
    DenseMap<std::pair<const Symbol *, Side>, Entry *> BySymbol;
    DenseSet<const Module *> HaveHadTask;
  };
  bool isDue(const Library &In, const Entry &Host) const;
  void addTasks(Library &Of, std::vector<FlowTask> &Into);

  const LinkedBuild &Build;
  unsigned Round = Roots;
  std::deque<Portion> Portions;
  std::vector<FlowTask> Whole;
  std::deque<Library> Libraries;
  llvm::BitVector Divided;
};

} // namespace culint

#endif
