// The one entry point for checking a project.

#ifndef CULINT_DRIVER_DRIVER_H
#define CULINT_DRIVER_DRIVER_H

#include "Build/Load.h"
#include "Facts/Facts.h"
#include "Rules/CoverageCount.h"
#include "Rules/InputLimits.h"
#include "Rules/Rule.h"
#include "Workers/Costs.h"
#include "Workers/ResourceBudget.h"

#include <chrono>
#include <functional>

namespace culint {

/// Part Number, from 1, of Count.
struct Shard {
  unsigned Number = 1, Count = 1;
};

struct Progress {
  enum class Stage : uint8_t { Headers, Units, Rules };
  Stage At = Stage::Units;
  size_t Done = 0, Total = 0;
  /// The latest unit or program that is done; may be empty.
  StringRef Subject;
};

struct CheckOptions {
  /// The rules that are turned on or off, whatever the settings say.
  DenseMap<const Rule *, bool> Chosen;
  /// Empty to look for `.culint.yaml` above the project.
  std::string SettingsFile;
  /// Empty for the one that the settings name, if any.
  std::string Baseline;
  /// Asks for CheckResult::NewBaseline, which is to replace Baseline.
  bool WritesBaseline = false;
  bool IgnoresBaseline = false;
  /// Unless empty, a finding is reported only if it has a step in one of these
  /// files or folders, and is new or on a changed line since this revision.
  std::vector<std::string> Only;
  std::string Since;
  /// What the project was read from, for reading that revision's.
  BuildInput Build;
  /// This is the check of that revision, which needs no fixes.
  bool IsOfRevision = false;

  /// Worker processes at a time; at least 1.
  unsigned Jobs = 1;
  /// A worker that takes more time or memory over one unit is stopped.
  std::chrono::seconds UnitTimeLimit{300};
  unsigned UnitMebibytes = 8192;
  /// Empty for no cache.
  std::string CacheFolder;
  /// A folder that cannot be written is an error, not just a note.
  bool NeedsCache = false;
  uint64_t MaxCacheBytes = uint64_t{2} << 30;
  /// Only analyses these units into the cache, and reports nothing.
  std::optional<Shard> Part;
  /// Without them a run is many times slower, and finds the same.
  bool TakesShortcuts = true;
  /// Unsaved contents, by resolved path, to be read in place of the files.
  StringMap<std::string> Overlays;
  /// Files that count as not there, unless they have an overlay.
  llvm::StringSet<> Absent;
  /// Unless empty, the encoded facts of every unit, so that none is parsed.
  std::vector<std::shared_ptr<const std::string>> GivenFacts;
  /// Called as the work goes on, and several times a second while it waits.
  std::function<void(const Progress &)> OnProgress;
  /// Called with the units as they are to be parsed, the settings applied.
  std::function<void(const Project &)> OnPlan;
  /// Called with what each unit has been lowered to.
  std::function<void(const UnitFacts &)> OnFacts;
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
  /// That error as Clang shows it, in several lines.
  std::string Details;

  void fields(auto &Visit) {
    Visit(Source, InPart, Reason, Where, LostFunctions, Details);
  }
};

struct SuppressedFinding {
  Finding Found;
  /// By a comment, and not by the baseline.
  bool IsInSource = false;
  /// The rest of that comment.
  std::string Reason;
};

struct CheckResult {
  /// Those to report; sorted by place, and one for each cause.
  std::vector<Finding> Findings;
  size_t UnitCount = 0;
  /// Sorted by source.
  std::vector<IncompleteUnit> Incomplete;
  /// What else the user should know about the run, the project's notes first.
  std::vector<std::string> Notes;
  Costs Spent;
  CoverageCount Covered;

  /// Those that ran.
  std::vector<const Rule *> Rules;
  InputLimits Limits;
  /// The top of the project's repository, or the nearest thing to one.
  std::string Root;
  /// Empty if there is none.
  std::string SettingsFile;
  /// The least level of a finding that fails the run, if any does.
  std::optional<Level> FailsOn = Level::Warning;

  std::vector<SuppressedFinding> Suppressed;
  /// The findings in excluded paths, and those outside Only and Since.
  size_t ExcludedCount = 0, ElsewhereCount = 0;
  /// Suppressing comments that name culint's rules and do nothing. As errors
  /// they fail the run.
  std::vector<Note> StaleNolints;
  Level StaleLevel = Level::Warning;
  /// The text, if one was asked for. Only a run that succeeds may write it.
  std::string NewBaseline;
};

/// For work on a whole build of \p UnitCount units. The options can only raise
/// them.
struct BuildLimits {
  BuildLimits(const CheckOptions &Options, size_t UnitCount = 1);
  ResourceBudget budgetFor(const Twine &Work) const {
    return {Work, Time, Mebibytes};
  }

  std::chrono::seconds Time;
  uint64_t Mebibytes;
};

/// Checks \p Built as its settings say, and applies its suppressions.
Expected<CheckResult> checkProject(const Project &Built, CheckOptions Options);

} // namespace culint

#endif
