// A fix is offered only once the edited code has been parsed, in every unit
// that has it, and its words have been seen to mean what its rule intends.

#ifndef CULINT_DRIVER_FIXTRIAL_H
#define CULINT_DRIVER_FIXTRIAL_H

#include "Driver/AttachFixes.h"

namespace culint {

/// Takes the AutoFix from each of \p Findings that fails. One that cannot be
/// tried in all its units, since some are among \p Incomplete, becomes unsafe.
void tryFixes(ArrayRef<Finding *> Findings, const Project &P,
              const CheckOptions &Options, const AnalysedFiles &Files,
              ArrayRef<IncompleteUnit> Incomplete);

} // namespace culint

#endif
