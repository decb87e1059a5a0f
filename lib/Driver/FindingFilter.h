#ifndef CULINT_DRIVER_FINDINGFILTER_H
#define CULINT_DRIVER_FINDINGFILTER_H

#include "Driver/BaselineFilter.h"
#include "Driver/Gather.h"
#include "Driver/ScopeFilter.h"
#include "Settings/Settings.h"

#include <set>

namespace culint {

/// Decides which of all findings are reported, and at what level: by the
/// settings, then comments, then the baseline, then the scope. None of this is
/// cached, so that a change to it costs no analysis.
class FindingFilter {
public:
  FindingFilter(const Settings &Chosen, const CheckOptions &Options,
                Sources &Files, CheckResult &Result)
      : Chosen(Chosen), Options(Options), Files(Files), Result(Result),
        Accepted(Options, Files, Result), Scope(Options, Files, Result) {}

  /// Finds what is wrong with the request before the analysis, which is long.
  Error prepare(const Project &P);

  /// Notes the suppressing comments that the build compiles, and which of the
  /// settings' functions it calls.
  void readFacts(ArrayRef<SharedFacts> All, const Relocation &Paths);

  Error apply(ScopeFilter::FindingsAt KnownAt);

private:
  void exclude();
  void noteUnusedFunctions();
  void applyComments(bool IsComplete);

  const Settings &Chosen;
  const CheckOptions &Options;
  Sources &Files;
  CheckResult &Result;

  std::vector<Location> Comments;
  std::set<uint32_t> OwnUsed;
  BaselineFilter Accepted;
  ScopeFilter Scope;
};

} // namespace culint

#endif
