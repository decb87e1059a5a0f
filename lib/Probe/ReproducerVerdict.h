// From what a reproducer's runs printed to a verdict.

#ifndef CULINT_PROBE_REPRODUCERVERDICT_H
#define CULINT_PROBE_REPRODUCERVERDICT_H

#include "Probe/Process.h"
#include "Probe/Result.h"

namespace culint::probe {

/// What the \p Runs of one side of \p P come to. That side has \p Files.
Observation observeReproducer(const Pair &P, const Sources &Files,
                              ArrayRef<Completion> Runs);

/// The verdict and its reason. It also corrects each side by what only their
/// comparison shows.
std::pair<Verdict, std::string>
decideOnReproducer(const Pair &P, Observation &Faulty, Observation &Fixed);

} // namespace culint::probe

#endif
