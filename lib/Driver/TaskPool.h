#ifndef CULINT_DRIVER_TASKPOOL_H
#define CULINT_DRIVER_TASKPOOL_H

#include "Cache/Cache.h"
#include "Driver/Digests.h"
#include "Driver/Driver.h"
#include "Rules/RunRules.h"
#include "Workers/WorkerPool.h"

#include "llvm/ADT/DenseSet.h"

#include <string>
#include <vector>

namespace culint {

/// Runs the tasks that follow values, in workers, and keeps their outcomes. One
/// is used again if the program is linked alike, and the units that the task
/// has consulted are the same.
class TaskPool {
public:
  /// \p Settings is what every outcome depends on beside the build.
  TaskPool(const LinkedBuild &Build, ArrayRef<const Rule *> Rules,
           std::string Settings, const Digests &Contents, Cache &Entries,
           const CheckOptions &Options, Costs &Spent);

  /// As a TaskRunner.
  std::vector<Outcome> run(ArrayRef<FlowTask> Tasks, TaskFunction Follow);

  /// Those that have met a limit, or whose task has failed.
  std::vector<IncompleteUnit> Incomplete;
  bool HasFailed = false;

private:
  struct Kept;
  struct Round;

  std::string keyOf(const FlowTask &Task);
  std::optional<Kept> recall(StringRef Key);
  /// In a worker.
  Kept perform(const FlowTask &Task, StringRef Key, TaskFunction Follow) const;
  /// \p Batch has indices of tasks, which share one worker.
  void start(Round &In, const std::vector<size_t> &Batch);
  Kept failure(const FlowTask &Task, const Twine &Why);

  const LinkedBuild &Build;
  ArrayRef<const Rule *> Rules;
  std::string Settings;
  const Digests &Contents;
  Digests Interfaces;
  DenseSet<uint64_t> Present;
  Cache &Entries;
  const CheckOptions &Options;
  Costs &Spent;
  WorkerPool Workers;
  DenseSet<TargetId> Followed;
};

} // namespace culint

#endif
