// The one entry point for checking a project.

#ifndef CULINT_DRIVER_DRIVER_H
#define CULINT_DRIVER_DRIVER_H

#include "Build/Project.h"
#include "Driver/Costs.h"
#include "Rules/Rule.h"

#include <chrono>
#include <functional>

namespace culint {

/// Part Number, from 1, of Count.
struct Shard {
  unsigned Number = 1, Count = 1;
};

struct CheckOptions {
  std::vector<const Rule *> Rules;
  /// Worker processes at a time; at least 1.
  unsigned Jobs = 1;
  /// A worker that takes longer over one unit is stopped.
  std::chrono::seconds UnitTimeLimit{300};
  /// Empty for no cache.
  std::string CacheFolder;
  /// A folder that cannot be written is an error, not just a note.
  bool NeedsCache = false;
  uint64_t MostCacheBytes = uint64_t{2} << 30;
  /// Only analyses these units into the cache, and reports nothing.
  std::optional<Shard> Part;
  /// Without them a run is many times slower, and finds the same.
  bool TakesShortcuts = true;
  /// Unsaved contents, by resolved path, to be read in place of the files.
  StringMap<std::string> Overlays;
  /// Called as each unit finishes.
  std::function<void(size_t Done, size_t Total, StringRef Source)> OnProgress;
};

/// A unit whose code was not all analysed.
struct IncompleteUnit {
  std::string Source;
  /// Whether the rest of it was.
  bool InPart = false;
  /// The first error, or what became of the worker.
  std::string Reason;
  /// Where that error is, if it has a place.
  Location Where;
  /// The functions that were lost, if InPart.
  std::vector<std::string> LostFunctions;

  void fields(auto &Visit) {
    Visit(Source, InPart, Reason, Where, LostFunctions);
  }
};

struct CheckResult {
  /// Sorted by place, and one for each cause.
  std::vector<Finding> Findings;
  size_t UnitCount = 0;
  /// Sorted by source.
  std::vector<IncompleteUnit> Incomplete;
  /// What else the user should know about the run, the project's notes first.
  std::vector<std::string> Notes;
  Costs Spent;
};

Expected<CheckResult> checkProject(const Project &P, CheckOptions Options);

} // namespace culint

#endif
