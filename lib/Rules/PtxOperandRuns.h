#ifndef CULINT_RULES_PTXOPERANDRUNS_H
#define CULINT_RULES_PTXOPERANDRUNS_H

#include "Link/CallPath.h"

#include <string>

namespace culint {

/// An operand that repeats another where its neighbours count up or down, as
/// the third does in `v[0], v[1], v[3], v[3]`.
struct BrokenRun {
  unsigned Operand;
  /// What would go on with the run: `v[2]`.
  std::string Skipped;
};

std::vector<BrokenRun> findBrokenRuns(const CodePoint &Asm);

} // namespace culint

#endif
