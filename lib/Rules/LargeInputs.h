// What the rules on large inputs have in common.

#ifndef CULINT_RULES_LARGEINPUTS_H
#define CULINT_RULES_LARGEINPUTS_H

#include "Kernel/LimitSearch.h"
#include "Rules/Check.h"

namespace culint {

/// That each parameter of the running calls, and each input in \p Sizes, is
/// within what \p Limits say of its name.
SmallVector<const Term *, 2> boundsFromSettings(FlowPoint &At,
                                                const InputLimits &Limits,
                                                ArrayRef<const Term *> Sizes);

/// "2,147,483,648".
std::string withCommas(Wide Number);
/// "4 GiB", "1.5 GiB".
std::string describeBytes(Wide Bytes);
/// "from n = 1,000", or "once rows * cols passes 2,147,483,648".
std::string describeThreshold(const Breach &Found);

} // namespace culint

#endif
