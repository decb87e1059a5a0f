// The parts of the manual that are made from the pairs and their recorded
// results, in Markdown.

#ifndef CULINT_PROBE_MANUAL_H
#define CULINT_PROBE_MANUAL_H

#include "Probe/Result.h"

namespace culint::probe {

/// The first line of what writeExplanation writes.
constexpr StringLiteral ExplanationHeading = "## Probes\n";

/// The last section of a rule's page: for each pair the fault, the fix as a
/// diff, and what it did on which hardware.
void writeExplanation(raw_ostream &OS, ArrayRef<Pair> Pairs,
                      ArrayRef<Results> Recorded);

/// For each machine in \p Recorded, a table with a row for each pair.
void writeRecordedTables(raw_ostream &OS, ArrayRef<Pair> Pairs,
                         ArrayRef<Results> Recorded);

} // namespace culint::probe

#endif
