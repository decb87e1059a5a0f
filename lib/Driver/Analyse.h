#ifndef CULINT_DRIVER_ANALYSE_H
#define CULINT_DRIVER_ANALYSE_H

#include "Driver/Gather.h"

namespace culint {

/// Links \p All and runs \p Rules, for \p Into's findings and incomplete units;
/// what \p Entries has of the build, or of a program, is not worked out again.
void linkAndAnalyse(const Project &P, ArrayRef<const Rule *> Rules,
                    std::vector<SharedFacts> All, Cache &Entries,
                    const CheckOptions &Options, CheckResult &Into);

} // namespace culint

#endif
