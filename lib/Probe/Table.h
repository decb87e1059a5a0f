#ifndef CULINT_PROBE_TABLE_H
#define CULINT_PROBE_TABLE_H

#include "Probe/Result.h"

namespace culint::probe {

/// The machine, a row for each pair, and the reasons, for a terminal.
void writeTable(raw_ostream &OS, const Results &Seen);

} // namespace culint::probe

#endif
