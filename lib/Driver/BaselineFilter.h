#ifndef CULINT_DRIVER_BASELINEFILTER_H
#define CULINT_DRIVER_BASELINEFILTER_H

#include "Driver/Driver.h"
#include "Suppress/Baseline.h"

namespace culint {

/// Suppresses the findings that the baseline accepts, and makes a new baseline
/// for `--write-baseline`.
class BaselineFilter {
public:
  BaselineFilter(const CheckOptions &Options, Sources &Files,
                 CheckResult &Result)
      : Options(Options), Files(Files), Result(Result) {}

  /// Reads the file that the options name, or else \p OfSettings, if any.
  Error load(StringRef OfSettings);
  /// Accepts all findings of this run, and sets CheckResult::NewBaseline.
  Error renew();
  /// \p IsComplete says that an entry with no finding is out of date.
  void apply(bool IsComplete);

private:
  const CheckOptions &Options;
  Sources &Files;
  CheckResult &Result;

  Baseline Accepted;
  /// Why the baseline that is to be replaced cannot be read, if it is there.
  std::string OldReadError;
};

} // namespace culint

#endif
