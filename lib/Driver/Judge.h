#ifndef CULINT_DRIVER_JUDGE_H
#define CULINT_DRIVER_JUDGE_H

#include "Driver/Gather.h"

namespace culint {

/// Links \p All and runs \p Rules, for \p Into's findings and incomplete units;
/// or takes those from \p Entries, if just that has been done before.
void judge(const Project &P, ArrayRef<const Rule *> Rules,
           std::vector<SharedFacts> All, Cache &Entries, CheckResult &Into);

} // namespace culint

#endif
