#ifndef CULINT_DRIVER_TRIAGE_H
#define CULINT_DRIVER_TRIAGE_H

#include "Driver/Baseline.h"
#include "Driver/Changes.h"
#include "Driver/Gather.h"
#include "Driver/Settings.h"

#include <set>

namespace culint {

/// Decides which of all findings are reported, and at what level. None of this
/// is cached, so that a change to it costs no analysis.
class Triage {
public:
  Triage(const Settings &Chosen, const CheckOptions &Options, Sources &Files,
         CheckResult &Result)
      : Chosen(Chosen), Options(Options), Files(Files), Result(Result) {}

  /// Finds what is wrong with the request before the analysis, which is long.
  Error prepare(const Project &P);

  /// Takes what it needs from the start of each unit's facts.
  void look(ArrayRef<SharedFacts> All, const Relocation &Paths);

  Error apply();

private:
  void exclude();
  void noteUnusedFunctions();
  void applyComments(bool IsComplete);
  Error applyBaseline(bool IsComplete);
  Error narrow();
  Expected<bool> isInScope(Location Where, ArrayRef<Note> Steps);

  const Settings &Chosen;
  const CheckOptions &Options;
  Sources &Files;
  CheckResult &Result;

  std::vector<Location> Comments;
  std::set<uint32_t> OwnUsed;
  std::vector<BaselineEntry> Accepted;
  std::vector<std::string> Only;
  std::optional<Changes> Changed;
};

} // namespace culint

#endif
