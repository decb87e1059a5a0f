// How each check has ended. A run that finds nothing says by these how much of
// that is proof, and how much is ignorance.

#ifndef CULINT_HOST_COVERAGE_H
#define CULINT_HOST_COVERAGE_H

#include "Symbolic/Cause.h"

#include <string>

namespace culint {

struct Conclusion {
  /// Of the runs of one place, the latest in this order counts.
  enum class Kind : uint8_t { Safe, Unknown, Faulty };

  static Conclusion safe() { return {Kind::Safe}; }
  static Conclusion unknown(const Cause &Why) { return {Kind::Unknown, Why}; }

  bool isFaulty() const { return K == Kind::Faulty; }
  void add(const Conclusion &Other) {
    if (Other.K > K)
      *this = {Other.K, Other.Why};
  }

  Kind K = Kind::Safe;
  Cause Why;
  /// For a fault: the inputs that it needs, as in "n = 1000"; empty for none.
  std::string Inputs;
  /// Some inputs avoid the fault, and the program's own values do not reach it.
  bool NeedsInputs = false;

  void fields(auto &Visit) { Visit(K, Why); }
};

/// One rule's check of one place in the source. With no rule, whether the
/// kernel of the launch there was followed.
struct CheckedPlace {
  Name Rule;
  Location Where;
  Conclusion Ended;

  void fields(auto &Visit) { Visit(Rule, Where, Ended); }
};

} // namespace culint

#endif
