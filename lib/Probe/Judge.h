// From what the programs printed to a verdict. Nothing here runs anything.

#ifndef CULINT_PROBE_JUDGE_H
#define CULINT_PROBE_JUDGE_H

#include "Probe/Process.h"
#include "Probe/Result.h"

namespace culint::probe {

/// What the failure of \p Step, a build step of one side of \p P, comes to.
Observation observeFailedStep(const Pair &P, const Command &Step,
                              const Completion &Ended);

/// What a run of one side of \p P comes to.
Observation observeRun(const Pair &P, const Completion &Ended);

/// Sets the verdict and the reason of \p R from its observations.
void judge(const Pair &P, const Setup &On, PairResult &R);

} // namespace culint::probe

#endif
