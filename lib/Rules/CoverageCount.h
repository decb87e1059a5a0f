#ifndef CULINT_RULES_COVERAGECOUNT_H
#define CULINT_RULES_COVERAGECOUNT_H

#include "Host/Coverage.h"

#include <vector>

namespace culint {

/// How the checks of one build have ended. A place counts once for each rule,
/// however many calls, instances and programs come to it.
struct CoverageCount {
  struct Tally {
    size_t Safe = 0, Unknown = 0, Faulty = 0;

    size_t total() const { return Safe + Unknown + Faulty; }
    void fields(auto &Visit) { Visit(Safe, Unknown, Faulty); }
  };
  struct OfRule {
    Name Rule;
    Tally Checks;

    void fields(auto &Visit) { Visit(Rule, Checks); }
  };
  /// The checks and launches that one reason, and one subject, leave unknown.
  struct Gap {
    /// Its place is that of the first of them, unless it has one of its own.
    Cause Why;
    size_t Count = 0;

    void fields(auto &Visit) { Visit(Why, Count); }
  };

  /// The launches in the source, and those whose kernels were followed.
  size_t Launches = 0, CheckedLaunches = 0;
  Tally Checks;
  /// By name, and the commonest first.
  std::vector<OfRule> Rules;
  std::vector<Gap> Gaps;

  void fields(auto &Visit) {
    Visit(Launches, CheckedLaunches, Checks, Rules, Gaps);
  }
};

CoverageCount countCoverage(std::vector<CheckedPlace> All);

} // namespace culint

#endif
