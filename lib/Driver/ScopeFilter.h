#ifndef CULINT_DRIVER_SCOPEFILTER_H
#define CULINT_DRIVER_SCOPEFILTER_H

#include "Driver/Driver.h"
#include "Suppress/Changes.h"
#include "Suppress/Identity.h"

namespace culint {

/// Leaves out the findings that `--only` and `--since` do not ask for.
class ScopeFilter {
public:
  ScopeFilter(const CheckOptions &Options, Sources &Files, CheckResult &Result)
      : Options(Options), Files(Files), Result(Result) {}

  /// Resolves the paths and the revision.
  Error prepare(const Project &P);

  /// \p KnownAt gives the causes that a commit has. It is called only if that
  /// can make a difference.
  using FindingsAt =
      function_ref<Expected<std::vector<Identity>>(const Commit &)>;
  Error apply(FindingsAt KnownAt);

private:
  bool isInPaths(Location Where) const;
  Expected<bool> isTouched(ArrayRef<Location> Places);

  const CheckOptions &Options;
  Sources &Files;
  CheckResult &Result;

  std::vector<std::string> Only;
  std::optional<Commit> Base;
  std::optional<Changes> Changed;
};

} // namespace culint

#endif
