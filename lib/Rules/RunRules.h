#ifndef CULINT_RULES_RUNRULES_H
#define CULINT_RULES_RUNRULES_H

#include "Rules/Check.h"
#include "Rules/CoverageCount.h"

namespace culint {

using TaskFunction = function_ref<Outcome(const FlowTask &)>;
/// Gives the outcome of each task: one that it has kept, or else that of its
/// last argument, which may run in another process.
using TaskRunner =
    function_ref<std::vector<Outcome>(ArrayRef<FlowTask>, TaskFunction)>;

struct RuleResults {
  /// Sorted by place, and one for each cause.
  std::vector<Finding> Findings;
  CoverageCount Covered;
};

RuleResults runRules(const LinkedBuild &Build, ArrayRef<const Rule *> Rules,
                     TaskRunner Run, const InputLimits &Limits = {});

} // namespace culint

#endif
