#ifndef CULINT_DRIVER_FINDINGFILTER_H
#define CULINT_DRIVER_FINDINGFILTER_H

#include "Driver/Gather.h"
#include "Settings/Settings.h"
#include "Suppress/Baseline.h"
#include "Suppress/Changes.h"

#include <set>

namespace culint {

/// Decides which of all findings are reported, and at what level. None of this
/// is cached, so that a change to it costs no analysis.
class FindingFilter {
public:
  FindingFilter(const Settings &Chosen, const CheckOptions &Options,
                Sources &Files, CheckResult &Result)
      : Chosen(Chosen), Options(Options), Files(Files), Result(Result) {}

  /// Finds what is wrong with the request before the analysis, which is long.
  Error prepare(const Project &P);

  /// Takes what it needs from the start of each unit's facts.
  void look(ArrayRef<SharedFacts> All, const Relocation &Paths);

  /// \p KnownAt gives the causes that a commit has. It is called only if that
  /// can make a difference.
  using FindingsAt =
      function_ref<Expected<std::vector<Identity>>(const Commit &)>;
  Error apply(FindingsAt KnownAt);

private:
  void exclude();
  void noteUnusedFunctions();
  void applyComments(bool IsComplete);
  Error renewBaseline();
  void applyBaseline(bool IsComplete);
  Error narrow(FindingsAt KnownAt);
  bool isInPaths(Location Where) const;
  Expected<bool> isTouched(ArrayRef<Location> Places);
  std::vector<Identity> identities();

  const Settings &Chosen;
  const CheckOptions &Options;
  Sources &Files;
  CheckResult &Result;

  std::vector<Location> Comments;
  std::set<uint32_t> OwnUsed;
  Baseline Accepted;
  /// Why the baseline that is to be replaced cannot be read, if it is there.
  std::string OldIsUnreadable;
  std::vector<std::string> Only;
  std::optional<Commit> Base;
  std::optional<Changes> Changed;
};

} // namespace culint

#endif
