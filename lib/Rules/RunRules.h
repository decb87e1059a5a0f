#ifndef CULINT_RULES_RUNRULES_H
#define CULINT_RULES_RUNRULES_H

#include "Rules/Check.h"
#include "Rules/CoverageCount.h"

namespace culint {

/// Gives the outcome of following a program's values: one that it has kept, or
/// else that of its last argument.
using OutcomeSource = function_ref<Outcome(const Program &, const Portion &,
                                           function_ref<Outcome()>)>;

struct Judgement {
  /// Sorted by place, and one for each cause.
  std::vector<Finding> Findings;
  CoverageCount Covered;
};

Judgement runRules(const LinkedBuild &Build, ArrayRef<const Rule *> Rules,
                   OutcomeSource Recall);

} // namespace culint

#endif
